package org.writablerpc.io.internal.body;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.io.internal.body.Bodies.assertFails;
import static org.writablerpc.io.internal.body.Bodies.codec;
import static org.writablerpc.io.internal.body.Bodies.read;
import static org.writablerpc.io.internal.body.Bodies.send;
import static org.writablerpc.io.internal.body.Bodies.write;

import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.reflect.Type;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.writablerpc.io.CompressedWritable;
import org.writablerpc.io.Configurable;
import org.writablerpc.io.Configuration;
import org.writablerpc.io.Configured;
import org.writablerpc.io.DataOutputBuffer;
import org.writablerpc.io.EnumSetWritable;
import org.writablerpc.io.MapWritable;
import org.writablerpc.io.ObjectWritable;
import org.writablerpc.io.Text;
import org.writablerpc.io.Writable;
import org.writablerpc.io.WritableUtils;
import org.writablerpc.io.internal.bytes.MemoryMeter;

/** Which classes a body may bring. A {@code Trap} is only ever named, and must stay uninitialized. */
class AllowListTest {
  private static final Set<String> INITIALIZED = ConcurrentHashMap.newKeySet();

  static class Blank implements Writable {
    @Override
    public void write(DataOutput out) {}

    @Override
    public void readFields(DataInput in) {}
  }

  static final class BaitWritable extends Blank {}

  static final class TrapWritable extends Blank {
    static {
      INITIALIZED.add("TrapWritable");
    }
  }

  enum BaitEnum {
    A
  }

  enum TrapEnum {
    A;

    static {
      INITIALIZED.add("TrapEnum");
    }
  }

  record BaitRecord() {}

  record TrapRecord() {
    static {
      INITIALIZED.add("TrapRecord");
    }
  }

  static final class BaitConfigured extends Configured {}

  static final class TrapConfigured extends Configured {
    static {
      INITIALIZED.add("TrapConfigured");
    }
  }

  static final class BaitText extends Text {}

  static final class TrapText extends Text {
    static {
      INITIALIZED.add("TrapText");
    }
  }

  interface Shape {}

  record Circle(Detail detail) implements Shape {}

  sealed interface Detail {}

  record Radius(int value) implements Detail {}

  record Holder(BaitRecord reachable) {}

  /** Reads an ObjectWritable from a buffer and a configuration of its own. */
  static final class Envelope implements Writable {
    Object content;

    @Override
    public void write(DataOutput out) throws IOException {
      DataOutputBuffer buffer = new DataOutputBuffer();
      new ObjectWritable(content).write(buffer);
      out.writeInt(buffer.getLength());
      out.write(buffer.getData(), 0, buffer.getLength());
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      byte[] bytes = new byte[in.readInt()];
      in.readFully(bytes);
      Configuration own = new Configuration().allowPackage("org.writablerpc");
      content =
          ObjectWritable.readObject(new DataInputStream(new ByteArrayInputStream(bytes)), own);
    }
  }

  static final class Zipped extends CompressedWritable {
    private Object content;

    Object content() {
      ensureInflated();
      return content;
    }

    @Override
    protected void writeCompressed(DataOutput out) throws IOException {
      new ObjectWritable(content).write(out);
    }

    @Override
    protected void readFieldsCompressed(DataInput in) throws IOException {
      content = ObjectWritable.readObject(in, null);
    }
  }

  static final class Flags extends Blank {
    EnumSetWritable<BaitEnum> flags;
  }

  @AfterEach
  void noTrapWasInitialized() {
    assertEquals(Set.of(), INITIALIZED);
  }

  private static byte[] renamed(byte[] body, String from, String to) {
    return new String(body, ISO_8859_1).replace(from, to).getBytes(ISO_8859_1);
  }

  private static void assertTrapRefused(Type declared, Object bait) throws IOException {
    byte[] body = renamed(write(declared, bait), "$Bait", "$Trap");

    assertFails(
        () -> read(declared, body),
        "is not allowed",
        "allow(" + AllowListTest.class.getName() + ".Trap");
  }

  @Test
  void objectAndWritableOpenNoDoor() throws IOException {
    assertTrapRefused(Object.class, new BaitWritable());
    assertTrapRefused(Writable.class, new BaitWritable());
    assertTrapRefused(Object.class, BaitEnum.A);
    assertTrapRefused(Comparable.class, BaitEnum.A);
    assertTrapRefused(Record.class, new BaitRecord());
    assertTrapRefused(List.class, List.of(Map.of("key", new BaitRecord())));
    assertTrapRefused(Object.class, new BaitEnum[0][]);
  }

  @Test
  void ourOwnTypesAdmitNoSubclass() throws IOException {
    assertTrapRefused(Text.class, new BaitText());
    Configuration conf = new Configuration()
        .adapt(BaitConfigured.class, Integer.class, bait -> 0, zero -> new BaitConfigured());
    byte[] body = renamed(write(codec(conf, Object.class), new BaitConfigured()), "$Bait", "$Trap");
    assertFails(() -> read(Configurable.class, body), "TrapConfigured is not allowed");
  }

  @Test
  void theTestFollowsIntoContainersAndUsersCode() throws IOException {
    MapWritable map = new MapWritable();
    map.put(new Text("key"), new BaitWritable());
    Envelope envelope = new Envelope();
    envelope.content = new BaitWritable();

    assertTrapRefused(MapWritable.class, map);
    assertTrapRefused(ObjectWritable.class, new ObjectWritable(BaitEnum.A));
    assertTrapRefused(ObjectWritable.class, new ObjectWritable(new BaitWritable[0]));
    assertTrapRefused(Writable.class, new EnumSetWritable<>(EnumSet.of(BaitEnum.A)));
    assertTrapRefused(Envelope.class, envelope);
  }

  @Test
  void theTestStillHoldsWhenAValueIsInflatedLaterOnAnotherThread() throws Exception {
    Zipped zipped = new Zipped();
    zipped.content = new BaitWritable();
    Zipped received = (Zipped) read(Zipped.class, write(Zipped.class, zipped));

    Throwable failure = CompletableFuture.supplyAsync(received::content)
        .handle((content, thrown) -> thrown)
        .get();

    assertNotNull(failure);
    assertTrue(failure.getMessage().contains("BaitWritable is not allowed"), failure.getMessage());
  }

  @Test
  void anAllowedClassMustStillFitTheDeclaredType() throws IOException {
    Configuration conf = new Configuration().allow(TrapRecord.class);
    byte[] body = renamed(write(Object.class, new BaitRecord()), "$Bait", "$Trap");

    assertFails(() -> read(codec(conf, Shape.class), body), "Expected " + Shape.class.getName());
  }

  @Test
  void declaringAClassDoesNotInitializeIt() throws IOException {
    BodyCodec codec =
        codec(new Configuration(), TrapRecord.class, TrapEnum.class, TrapWritable.class);

    assertArrayEquals(new Object[3], codec.read(new byte[4], 0, 4, MemoryMeter.UNLIMITED));
  }

  @Test
  void aSubtypeOfTheApplicationsTypeIsAdmittedWithWhatItHolds() throws IOException {
    assertEquals(new Circle(new Radius(1)), send(Shape.class, new Circle(new Radius(1))));
  }

  @Test
  void whatAnySignatureOfTheProtocolReachesIsAdmittedInAllOfThem() throws IOException {
    Codecs protocol = new Codecs(new Configuration(), getClass().getClassLoader(), 256);
    BodyCodec anything = protocol.body(List.of(Object.class));
    byte[] body = write(anything, List.of(new BaitRecord(), new Circle(null), BaitEnum.A));
    assertFails(() -> read(anything, body), "not allowed");

    protocol.body(List.of(Holder.class, Shape.class, Flags.class));

    assertEquals(List.of(new BaitRecord(), new Circle(null), BaitEnum.A), read(anything, body));
  }

  @Test
  void theConfigurationAdmitsAClassOrAPackage() throws IOException {
    byte[] body = write(Object.class, new BaitRecord());

    for (Configuration conf : List.of(
        new Configuration().allow(BaitRecord.class),
        new Configuration().allowPackage("org.writablerpc.io.internal.body"),
        new Configuration().allowPackage("org.writablerpc"))) {
      assertEquals(new BaitRecord(), read(codec(conf, Object.class), body));
    }
    Configuration prefix = new Configuration().allowPackage("org.writablerpc.io.internal.bod");
    assertFails(() -> read(codec(prefix, Object.class), body), "not allowed");
  }

  @Test
  void theAllowListEndsWithTheBody() throws IOException {
    assertTrapRefused(Object.class, new BaitWritable());

    assertInstanceOf(
        BaitWritable.class,
        WritableUtils.clone(new ObjectWritable(new BaitWritable()), null).get());
  }

  @Test
  void unknownNamesDoNotPileUpInALoader() throws IOException {
    Set<String> asked = new HashSet<>();
    ClassLoader recording = new ClassLoader(getClass().getClassLoader()) {
      @Override
      protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        asked.add(name);
        return super.loadClass(name, resolve);
      }
    };
    BodyCodec codec = new Codecs(new Configuration(), recording, 256).body(List.of(Object.class));
    byte[] body = write(Object.class, new BaitRecord());

    for (int i = 1000; i < 2000; i++) {
      byte[] unknown = renamed(body, "$Bait", "$" + i);
      assertFails(() -> read(codec, unknown), "a class that this side does not have");
    }

    assertTrue(asked.size() <= 64, asked.size() + " names");
  }

  @Test
  void aNameFromTheWireCannotForgeALogLine() throws IOException {
    byte[] body = renamed(write(Object.class, new BaitRecord()), "$Bait", "\nBait");

    assertFalse(
        assertFails(() -> read(Object.class, body), "\\u000a").getMessage().contains("\n"));
  }
}
