package org.writablerpc.io.internal.body;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.writablerpc.io.internal.body.Bodies.assertFails;
import static org.writablerpc.io.internal.body.Bodies.codec;
import static org.writablerpc.io.internal.body.Bodies.generic;
import static org.writablerpc.io.internal.body.Bodies.read;
import static org.writablerpc.io.internal.body.Bodies.send;
import static org.writablerpc.io.internal.body.Bodies.write;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.reflect.Type;
import java.time.DayOfWeek;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.writablerpc.io.ArrayWritable;
import org.writablerpc.io.Configuration;
import org.writablerpc.io.Configured;
import org.writablerpc.io.EnumSetWritable;
import org.writablerpc.io.IntWritable;
import org.writablerpc.io.Text;
import org.writablerpc.io.Writable;
import org.writablerpc.io.WritableFactories;

/** Writables in the compact encoding. */
class WritableValuesTest {
  /** Writes one int, and reads as many as that int says. */
  static class Counted extends Configured implements Writable {
    int reads = 1;
    Configuration confWhileReading;

    @Override
    public void write(DataOutput out) throws IOException {
      if (reads < 0) {
        throw new AssertionError("cannot write");
      }
      out.writeInt(reads);
      out.writeInt(0);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      confWhileReading = getConf();
      reads = in.readInt();
      if (reads > 100) {
        throw new IllegalStateException("too many");
      }
      for (int i = 0; i < reads; i++) {
        in.readInt();
      }
    }
  }

  private static final class Hidden extends Counted {}

  static final class FactoryBuilt extends Counted {
    static {
      WritableFactories.setFactory(FactoryBuilt.class, () -> new FactoryBuilt("factory"));
    }

    final String origin;

    FactoryBuilt(String origin) {
      this.origin = origin;
    }
  }

  enum Color {
    RED
  }

  record Wrapped(Color color) {}

  /** Encodes a body of its own in the middle of being written or read, as a nested call would. */
  static final class Reentrant implements Writable {
    static final BodyCodec INNER = codec(Wrapped.class);

    @Override
    public void write(DataOutput out) throws IOException {
      out.write(Bodies.write(INNER, new Wrapped(Color.RED)));
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      byte[] body = new byte[Bodies.write(INNER, new Wrapped(Color.RED)).length];
      in.readFully(body);
      assertEquals(new Wrapped(Color.RED), read(INNER, body));
    }
  }

  private static Counted reading(int reads) {
    Counted value = new Counted();
    value.reads = reads;
    return value;
  }

  @Test
  void aWritableHasTheConfigurationBeforeItReads() throws IOException {
    Configuration conf = new Configuration();

    assertSame(conf, ((Counted) send(conf, Counted.class, new Counted())).confWhileReading);
  }

  @Test
  void aSubtypeMayBePrivateOrBuiltByAFactory() throws IOException {
    Counted[] values = {new Hidden(), new FactoryBuilt("test"), new Counted()};

    Counted[] received = (Counted[]) send(Counted[].class, values);

    assertInstanceOf(Hidden.class, received[0]);
    assertEquals("factory", ((FactoryBuilt) received[1]).origin);
    assertEquals(Counted.class, received[2].getClass());
  }

  @Test
  void readingMoreOrFewerBytesThanWereWrittenFailsAndSaysSo() {
    assertFails(
        () -> send(Counted[].class, new Counted[] {reading(2), reading(1)}),
        "Counted.readFields read more than the 8 bytes",
        "value[0]");
    assertFails(() -> send(Counted.class, reading(0)), "read 4 bytes, fewer than the 8");
  }

  @Test
  void whateverAWritableThrowsIsTheCause() {
    IOException writing = assertFails(() -> send(Counted.class, reading(-1)), "Counted.write");
    IOException reading =
        assertFails(() -> send(Counted.class, reading(101)), "Counted.readFields");

    assertInstanceOf(AssertionError.class, writing.getCause());
    assertInstanceOf(IllegalStateException.class, reading.getCause());
  }

  @Test
  void anotherWritableThanTheDeclaredOneIsBadData() throws IOException {
    byte[] body = write(IntWritable.class, new IntWritable(1));

    assertFails(() -> read(Text.class, body), "Text but found IntWritable");
  }

  @Test
  void aPlainArrayWritableIsRefusedWithAdvice() {
    assertFails(() -> write(Writable.class, new ArrayWritable(new String[0])), "subclass");
  }

  @Test
  void theTypeArgumentOfABuiltInContainerIsChecked() throws IOException {
    Type colors = generic(EnumSetWritable.class, Color.class);
    byte[] days = write(Writable.class, new EnumSetWritable<>(EnumSet.of(DayOfWeek.MONDAY)));

    assertEquals(
        new EnumSetWritable<>(EnumSet.of(Color.RED)),
        send(colors, new EnumSetWritable<>(EnumSet.of(Color.RED))));
    assertFails(() -> read(colors, days), "but found java.time.DayOfWeek");
  }

  @Test
  void aWritableMayEncodeOtherBodiesWhileItIsEncoded() throws IOException {
    Configuration conf = new Configuration().allow(Color.class, Reentrant.class);

    List<?> received =
        (List<?>) send(conf, List.class, List.of(Color.RED, new Reentrant(), Color.RED));

    assertInstanceOf(Reentrant.class, received.get(1));
    assertEquals(Color.RED, received.get(2));
  }
}
