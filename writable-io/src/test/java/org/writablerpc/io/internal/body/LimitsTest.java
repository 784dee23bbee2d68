package org.writablerpc.io.internal.body;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.io.internal.body.Bodies.assertFails;
import static org.writablerpc.io.internal.body.Bodies.bytes;
import static org.writablerpc.io.internal.body.Bodies.codec;
import static org.writablerpc.io.internal.body.Bodies.generic;
import static org.writablerpc.io.internal.body.Bodies.read;
import static org.writablerpc.io.internal.body.Bodies.write;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.writablerpc.io.BytesWritable;
import org.writablerpc.io.Configuration;
import org.writablerpc.io.ObjectWritable;
import org.writablerpc.io.Text;
import org.writablerpc.io.Writable;
import org.writablerpc.io.internal.bytes.ByteSink;
import org.writablerpc.io.internal.bytes.LimitExceededException;
import org.writablerpc.io.internal.bytes.MemoryMeter;

/** Depth, size and memory. */
class LimitsTest {
  record Blank() {}

  record Point(int x, int y) {}

  /** Swallows whatever goes wrong while it reads. */
  static final class Careless implements Writable {
    @Override
    public void write(DataOutput out) throws IOException {
      new ObjectWritable(new String[1000]).write(out);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      try {
        ObjectWritable.readObject(in, null);
      } catch (IOException e) {
        in.skipBytes(Integer.MAX_VALUE);
      }
    }
  }

  private static Object nested(int depth) {
    Object value = "leaf";
    for (int i = 0; i < depth; i++) {
      value = List.of(value);
    }
    return value;
  }

  private static BodyCodec withDepth(int maxDepth) {
    return new Codecs(new Configuration(), null, maxDepth).body(List.of(Object.class));
  }

  private static List<Long> charges(Type type, Object value) throws IOException {
    List<Long> charges = new ArrayList<>();
    byte[] body = write(type, value);
    codec(type).readOne(body, 0, body.length, charges::add);
    return charges;
  }

  private static long charged(Type type, Object value) throws IOException {
    List<Long> charges = charges(type, value);
    assertTrue(charges.stream().allMatch(bytes -> bytes >= 16 << 10));
    return charges.stream().mapToLong(Long::longValue).sum();
  }

  @Test
  void bothSidesAcceptTheDepthLimitAndRefuseOneMore() throws IOException {
    byte[] tooDeep = write(withDepth(9), nested(9));

    assertEquals(nested(8), read(withDepth(8), write(withDepth(8), nested(8))));
    assertFails(LimitExceededException.class, () -> write(withDepth(8), nested(9)), "limit of 8");
    assertFails(LimitExceededException.class, () -> read(withDepth(8), tooDeep), "limit of 8");
  }

  @Test
  void theDepthLimitCountsInsideWritablesToo() throws IOException {
    ObjectWritable value = new ObjectWritable("leaf");
    for (int i = 0; i < 8; i++) {
      value = new ObjectWritable(value);
    }
    byte[] body = write(withDepth(20), List.of(value));

    assertFails(LimitExceededException.class, () -> read(withDepth(8), body), "limit of 8");
  }

  @Test
  void aLimitTooHighForTheStackStillGivesAnIoException() {
    byte[] endless = new byte[1 << 20];
    Arrays.fill(endless, 0, endless.length - 2, (byte) 0x10);

    assertFails(
        LimitExceededException.class, () -> read(withDepth(Integer.MAX_VALUE), endless), "stack");
  }

  @Test
  void theSinksLimitStaysALimitThroughAWritable() {
    for (Object large : List.of(new byte[100], new Text("x".repeat(100)), "x".repeat(100))) {
      ByteSink sink = new ByteSink(0);
      sink.limit(50);
      assertFails(
          LimitExceededException.class, () -> codec(Object.class).writeOne(sink, large), "50");
    }
  }

  @Test
  void aCountThatTheBodyCannotHoldAllocatesNothing() {
    MemoryMeter never = bytes -> {
      throw new AssertionError("charged " + bytes);
    };
    for (String tag : List.of("0a 09", "0b", "0c", "0e", "12", "16", "09")) {
      byte[] body = bytes(tag + "8c 7ffffff0 00");
      assertFails(() -> codec(Object.class).readOne(body, 0, body.length, never));
    }
  }

  @Test
  void nestedCountsCannotEachClaimTheWholeBody() {
    byte[] body = Arrays.copyOf(bytes("0b 8d 0f0000".repeat(200)), 1 << 20);
    AtomicLong total = new AtomicLong();

    assertFails(
        () -> codec(Object.class).readOne(body, 0, body.length, total::addAndGet), "cannot hold");

    assertTrue(total.get() < 16 << 20, total + " bytes");
  }

  @Test
  void aSmallBodyNeverCallsTheMeter() throws IOException {
    assertEquals(List.of(), charges(Object.class, List.of("a", new byte[1000], new Text("b"))));
  }

  @Test
  void theMeterHearsOfLargeValuesAboutOnce() throws IOException {
    int size = 1 << 20;
    for (Object value : List.of(
        new byte[size], new long[size / 8], "x".repeat(size), new BytesWritable(new byte[size]))) {
      long charged = charged(Object.class, value);
      assertTrue(charged >= size && charged < size * 1.1, value.getClass() + ": " + charged);
    }
  }

  @Test
  void theMeterHearsOfWhatOneByteValuesBuild() throws IOException {
    int count = 100_000;

    assertTrue(charged(List.class, Collections.nCopies(count, null)) >= 4L * count);
    assertTrue(charged(generic(List.class, Blank.class), Collections.nCopies(count, new Blank()))
        >= 20L * count);
    assertTrue(charged(List.class, Collections.nCopies(count, Map.of())) >= 48L * count);
  }

  @Test
  void whatTheMeterThrowsPassesThroughEvenIfAWritableSwallowsIt() throws IOException {
    IOException overloaded = new IOException("overloaded");
    AtomicInteger calls = new AtomicInteger();
    MemoryMeter secondCallFails = bytes -> {
      if (calls.incrementAndGet() == 2) {
        throw overloaded;
      }
    };
    byte[] body = write(Careless[].class, new Careless[] {new Careless()});

    IOException failure =
        assertFails(() -> codec(Careless[].class).readOne(body, 0, body.length, secondCallFails));

    assertSame(overloaded, failure);
  }

  @Test
  void elementsMadeToShareAHashCodeAreRefusedButAGridIsNot() throws IOException {
    Type points = generic(Set.class, Point.class);
    Set<Point> grid = new HashSet<>();
    List<Point> colliding = new ArrayList<>();
    for (int i = 0; i < 90_000; i++) {
      grid.add(new Point(i / 300, i % 300));
      colliding.add(new Point(i, -31 * i));
    }
    byte[] body = write(generic(List.class, Point.class), colliding);
    body[0] = 0x0c;

    assertEquals(grid, read(points, write(points, grid)));
    assertFails(LimitExceededException.class, () -> read(points, body), "same hash code");
  }
}
