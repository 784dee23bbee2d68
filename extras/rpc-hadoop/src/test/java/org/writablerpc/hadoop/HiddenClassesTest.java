package org.writablerpc.hadoop;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Named.named;
import static org.writablerpc.hadoop.Failures.assertMentions;
import static org.writablerpc.hadoop.Script.ints;
import static org.writablerpc.hadoop.Script.map;
import static org.writablerpc.hadoop.Script.object;
import static org.writablerpc.hadoop.Script.strings;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.hadoop.io.EnumSetWritable;
import org.apache.hadoop.io.ObjectWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.writablerpc.hadoop.Inspector.Carrier;
import org.writablerpc.hadoop.Reading.Packed;

/** The allow-list holds where Hadoop's classes load a class without asking us. */
class HiddenClassesTest {
  private static final String REFUSAL = Bait.NAME + " is not allowed";
  private static final String WRITABLE = Writable.class.getName();
  private static final String STRING = String.class.getName();
  private static final Script BAIT = strings(Bait.NAME, Bait.NAME);

  @AutoClose
  private final Rig rig = new Rig();

  private static Named<Carrier> carrier(String name, Reading reading, Script value) {
    return named(name, new Carrier(reading, value));
  }

  /** Hadoop's UTF8 decodes a character that has been spread over two bytes. */
  private static Script overlong(String name) {
    return out -> {
      out.writeShort(2 * name.length());
      for (int c : name.chars().toArray()) {
        out.writeByte(0xc0 | c >> 6);
        out.writeByte(0x80 | (c & 0x3f));
      }
    };
  }

  /** Hadoop's UTF8 ignores the top bits of a second byte, so an "o" can end in a slash. */
  private static Script withSlash(String name) {
    return out -> {
      out.writeShort(name.length() + 1);
      out.writeByte(0xc1);
      out.writeByte('/');
      out.writeBytes(name.substring("o".length()));
    };
  }

  private static Stream<Named<Carrier>> hidingPlaces() {
    Script emptySet = ints(0).then(out -> WritableUtils.writeString(out, Bait.NAME));
    return Stream.of(
        carrier("no conf", Reading.OBJECT, BAIT),
        carrier("static conf", Reading.OBJECT_WITH_STATIC_CONF, BAIT),
        carrier("instance", Reading.OBJECT, strings(WRITABLE, Bait.NAME)),
        carrier("overlong", Reading.OBJECT, strings(WRITABLE).then(overlong(Bait.NAME))),
        carrier(
            "slash in a character", Reading.OBJECT, strings(WRITABLE).then(withSlash(Bait.NAME))),
        carrier("array class", Reading.OBJECT, strings("[L" + Bait.NAME + ";").then(ints(0))),
        carrier(
            "class of a null",
            Reading.OBJECT_WITH_STATIC_CONF,
            strings(WRITABLE, ObjectWritable.class.getName() + "$NullInstance", Bait.NAME)),
        carrier("after a decoy", Reading.STRING_THEN_OBJECT, strings(STRING).then(BAIT)),
        carrier(
            "after a decoy in an object",
            Reading.ARRAY,
            ints(2).then(object(STRING)).then(BAIT)),
        carrier("map", Reading.MAP, map(Script.OBJECT_ID, BAIT)),
        carrier("map's table", Reading.MAP, map(Bait.NAME, out -> {})),
        carrier("map in a map", Reading.MAP, map(Script.MAP_ID, map(Script.OBJECT_ID, BAIT))),
        carrier("sorted map", Reading.SORTED_MAP, map(Script.OBJECT_ID, BAIT)),
        carrier("array", Reading.ARRAY, ints(1).then(BAIT)),
        carrier("table", Reading.TABLE, ints(1, 1).then(BAIT)),
        carrier("generic", Reading.GENERIC, Script.vInt(0).then(BAIT)),
        carrier("enum set", Reading.ENUM_SET, ints(1).then(BAIT)),
        carrier("empty enum set", Reading.ENUM_SET, emptySet),
        carrier("empty enum set, static conf", Reading.ENUM_SET_WITH_STATIC_CONF, emptySet));
  }

  private static Executable refusal(Inspector inspector, Named<? extends Writable> value) {
    return () -> assertMentions(
        assertThrows(
            IOException.class, () -> inspector.inspect(value.getPayload()), value.getName()),
        REFUSAL);
  }

  @ParameterizedTest
  @EnumSource(names = {"HADOOP_TO_US", "US_TO_US", "US_TO_US_NATIVELY"})
  void classIsRefusedBeforeItIsInitialized(Pairing pairing) throws IOException {
    Inspector inspector = Inspector.start(rig, pairing);

    assertAll(hidingPlaces().map(value -> refusal(inspector, value)));
    assertFalse(Bait.taken.get());
  }

  @ParameterizedTest
  @EnumSource(names = {"HADOOP_TO_US", "US_TO_US", "US_TO_US_NATIVELY"})
  void stringThatOnlyLooksLikeAClassArrives(Pairing pairing) throws IOException {
    Inspector inspector = Inspector.start(rig, pairing);

    for (String text : List.of(Bait.NAME, "no.such.Class", "word", "two words", "é", "[I", "int")) {
      Script strings =
          strings(text, text, text).then(ints(0)).then(out -> WritableUtils.writeString(out, text));

      assertEquals(
          List.of(text, text, text, 0, text).toString(),
          inspector.inspect(new Carrier(Reading.STRINGS, strings)));
      assertEquals(text, inspector.inspect(new Carrier(Reading.OBJECT, object(text))));
      assertEquals(text, inspector.inspect(new ObjectWritable(text)));
    }
    assertFalse(Bait.taken.get());
  }

  @ParameterizedTest
  @EnumSource(names = {"HADOOP_TO_US", "US_TO_US", "US_TO_US_NATIVELY"})
  void allowedValuesArriveWithoutAConfiguration(Pairing pairing) throws IOException {
    Inspector inspector = Inspector.start(rig, pairing);
    Script compact =
        out -> ObjectWritable.writeObject(out, new int[] {1, 2}, int[].class, null, true);

    for (Object value : List.of(
        TimeUnit.DAYS, new Text("text"), new long[] {1, -1}, new String[] {STRING, Bait.NAME})) {
      assertEquals(
          "[" + Reading.describe(value) + "]",
          inspector.inspect(new Carrier(Reading.MAP, map(Script.OBJECT_ID, object(value)))));
    }
    assertEquals("[1, 2]", inspector.inspect(new Carrier(Reading.OBJECT, compact)));
    for (EnumSet<TimeUnit> set :
        List.of(EnumSet.allOf(TimeUnit.class), EnumSet.noneOf(TimeUnit.class))) {
      assertEquals(
          set.toString(),
          inspector.inspect(
              new Carrier(Reading.ENUM_SET, new EnumSetWritable<>(set, TimeUnit.class)::write)));
    }
  }

  /** A class loader keeps every name that it is asked for, so a peer could fill it with text. */
  @ParameterizedTest
  @EnumSource(names = {"US_TO_US", "US_TO_US_NATIVELY"})
  void textInThePlaceOfANameReachesALoaderOnlyOnce(Pairing pairing) throws IOException {
    Inspector inspector = Inspector.start(rig, pairing);
    assertThrows(
        IOException.class, () -> inspector.inspect(new Carrier(Reading.OBJECT, strings("no 1"))));

    assertMentions(
        assertThrows(
            IOException.class,
            () -> inspector.inspect(new Carrier(Reading.OBJECT, strings("no 2")))),
        "The class \"no 2\" is not found");
    assertEquals("no 3", inspector.inspect(new Carrier(Reading.OBJECT, object("no 3"))));
  }

  private static Stream<Named<? extends Writable>> compressed(Reading reading, Script value) {
    Packed packed = new Packed(reading, value);
    return Stream.of(
        named("alone", packed),
        named("twice", new Packed(Reading.COMPRESSED, packed::write)),
        named("in an object", new ObjectWritable(packed)),
        carrier("in a field", Reading.COMPRESSED, packed::write));
  }

  @ParameterizedTest
  @EnumSource(names = {"HADOOP_TO_US", "US_TO_US", "US_TO_US_NATIVELY"})
  void compressedWritableHidesNoClass(Pairing pairing) throws IOException {
    Inspector inspector = Inspector.start(rig, pairing);

    assertAll(Stream.concat(
            compressed(Reading.OBJECT, BAIT), compressed(Reading.MAP, map(Bait.NAME, out -> {})))
        .map(value -> refusal(inspector, value)));
    assertFalse(Bait.taken.get());
  }

  @ParameterizedTest
  @EnumSource(names = {"HADOOP_TO_US", "US_TO_US", "US_TO_US_NATIVELY"})
  void compressedWritableArrives(Pairing pairing) throws IOException {
    Inspector inspector = Inspector.start(rig, pairing);
    Script packed = new Packed(Reading.OBJECT, object("text"))::write;

    for (Named<? extends Writable> value :
        compressed(Reading.OBJECT, object("text")).toList()) {
      assertEquals("text", inspector.inspect(value.getPayload()), value.getName());
    }
    assertEquals(
        "[text]", inspector.inspect(new Carrier(Reading.MAP, map(Packed.class.getName(), packed))));
  }

  @ParameterizedTest
  @EnumSource(names = {"US_TO_US", "US_TO_US_NATIVELY"})
  void compressedWritableThatIsUsedWhileItsOwnerIsReadIsRefused(Pairing pairing)
      throws IOException {
    Inspector inspector = Inspector.start(rig, pairing);
    Carrier value =
        new Carrier(Reading.COMPRESSED_AND_USED, new Packed(Reading.OBJECT, BAIT)::write);

    assertMentions(
        assertThrows(IOException.class, () -> inspector.inspect(value)),
        "only after readFields has returned");
    assertFalse(Bait.taken.get());
  }

  /** Has one of our own Writables as its argument. */
  public interface Mixed {
    String inspect(Wrapper value) throws IOException;
  }

  /** Has moved to our interface, but still holds Hadoop's classes. */
  public static final class Wrapper implements org.writablerpc.io.Writable {
    private Writable sent;
    private Object content;

    @Override
    public void write(DataOutput out) throws IOException {
      sent.write(out);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      content = Reading.readChosen(in);
    }
  }

  private Inspector throughOurWritable(Pairing pairing) throws IOException {
    Mixed service = value -> Reading.describe(value.content);
    Mixed mixed =
        rig.connect(pairing, Mixed.class, rig.serve(pairing, Mixed.class, service, null), null);
    return value -> {
      Wrapper wrapper = new Wrapper();
      wrapper.sent = value;
      return mixed.inspect(wrapper);
    };
  }

  @ParameterizedTest
  @EnumSource(names = {"US_TO_US", "US_TO_US_NATIVELY"})
  void ourWritableIsNoWayRound(Pairing pairing) throws IOException {
    Inspector inspector = throughOurWritable(pairing);
    Carrier packed = new Carrier(Reading.COMPRESSED, new Packed(Reading.OBJECT, BAIT)::write);

    assertAll(hidingPlaces().map(value -> refusal(inspector, value)));
    assertMentions(
        assertThrows(IOException.class, () -> inspector.inspect(packed)),
        "extend org.writablerpc.io.CompressedWritable");
    assertFalse(Bait.taken.get());
    assertEquals(
        "[" + Bait.NAME + "]",
        inspector.inspect(new Carrier(Reading.MAP, map(Script.OBJECT_ID, object(Bait.NAME)))));
  }
}
