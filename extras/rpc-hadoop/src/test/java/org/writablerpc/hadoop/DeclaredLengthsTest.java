package org.writablerpc.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Named.named;
import static org.writablerpc.hadoop.Allocations.LARGE;
import static org.writablerpc.hadoop.Script.ints;
import static org.writablerpc.hadoop.Script.map;
import static org.writablerpc.hadoop.Script.strings;
import static org.writablerpc.hadoop.Script.vInt;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.EnumSetWritable;
import org.apache.hadoop.io.ObjectWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.writablerpc.hadoop.Inspector.Blobs;
import org.writablerpc.hadoop.Inspector.Bytes;
import org.writablerpc.hadoop.Inspector.Carrier;
import org.writablerpc.hadoop.Inspector.Nulls;
import org.writablerpc.hadoop.Inspector.Table;
import org.writablerpc.hadoop.Inspector.Texts;
import org.writablerpc.hadoop.Reading.Packed;

/** A length that a call declares to one of Hadoop's classes is not allocated on trust. */
class DeclaredLengthsTest {
  private static final int MANY = LARGE / Integer.BYTES;
  private static final String BYTES = BytesWritable.class.getName();

  @AutoClose
  private final Rig rig = new Rig();

  private static Named<Writable> carrier(String name, Reading reading, Script value) {
    return named(name, new Carrier(reading, value));
  }

  /** Each row could fit the input, but not all of them. */
  private static Script rows() {
    return ints(8_000)
        .then(ints(IntStream.range(0, 8_000).map(row -> 5_000).toArray()))
        .then(out -> out.write(new byte[5_000]));
  }

  private static Stream<Named<Writable>> boasts() {
    Script padded = out -> out.write(new byte[] {-120, 0, 0, 0, 0, LARGE >> 24, 0, 0, 0});
    Script afterDecoy = ints(2).then(out -> out.write(new byte[] {1, -115})).then(vInt(LARGE));
    return Stream.of(
        carrier("text", Reading.TEXT, vInt(LARGE)),
        carrier("text with a padded length", Reading.TEXT, padded),
        carrier("text with a decoy inside", Reading.TEXT, vInt(LARGE | 0x8f_8f8f)),
        named("text after a decoy", new Texts().writing(afterDecoy)),
        carrier("string", Reading.TEXT_STRING, vInt(LARGE)),
        carrier("safe string", Reading.SAFE_STRING, vInt(LARGE)),
        carrier("token", Reading.TOKEN, vInt(LARGE)),
        carrier(
            "secret", Reading.CREDENTIALS, vInt(0).then(vInt(1)).then(vInt(0)).then(vInt(LARGE))),
        named("bytes", new Bytes(ints(LARGE))),
        named("array", new Texts().writing(ints(MANY))),
        named("array of nothing", new Nulls().writing(ints(MANY))),
        named("text in an array", new Texts().writing(ints(1).then(vInt(LARGE)))),
        named("bytes in an array", new Blobs().writing(ints(2, 0, LARGE))),
        named("table", new Table(ints(MANY))),
        named("row", new Table(ints(2, 0, MANY))),
        named("rows", new Table(rows())),
        carrier("text in a map", Reading.MAP, map(Script.TEXT_ID, vInt(LARGE))),
        carrier("bytes in a map", Reading.MAP, map(Script.BYTES_ID, ints(LARGE))),
        carrier("bytes in a sorted map", Reading.SORTED_MAP, map(Script.BYTES_ID, ints(LARGE))),
        carrier("array in a map", Reading.MAP, map(Texts.class.getName(), ints(MANY))),
        carrier("table in a map", Reading.MAP, map(Table.class.getName(), rows())),
        carrier("compressed in a map", Reading.MAP, map(Packed.class.getName(), ints(LARGE))),
        carrier(
            "enum set in a map", Reading.MAP, map(EnumSetWritable.class.getName(), ints(0, LARGE))),
        carrier("bytes in an object", Reading.OBJECT, strings(BYTES, BYTES).then(ints(LARGE))),
        carrier("array in an object", Reading.OBJECT, strings("[I").then(ints(MANY))),
        carrier("primitives", Reading.PRIMITIVES, strings("long").then(ints(LARGE / Long.BYTES))),
        carrier("gzip", Reading.GZIP, Script.zeros(LARGE >> 20).gzipped()),
        carrier(
            "zlib",
            Reading.COMPRESSED,
            Reading.BYTES.of(ints(LARGE)).then(Script.zeros(LARGE >> 20)).deflated()));
  }

  @ParameterizedTest
  @EnumSource(names = {"HADOOP_TO_US", "US_TO_US", "US_TO_US_NATIVELY"})
  void lengthBeyondTheInputIsRefusedBeforeItIsAllocated(Pairing pairing) throws IOException {
    Inspector inspector = Inspector.start(rig, pairing);

    assertAll(boasts()
        .map(boast -> () -> Allocations.assertSmall(() -> boast.getName() + ": "
            + assertThrows(IOException.class, () -> inspector.inspect(boast.getPayload())))));
  }

  @ParameterizedTest
  @EnumSource(names = {"HADOOP_TO_US", "US_TO_US", "US_TO_US_NATIVELY"})
  void largeNumberThatIsNoLengthArrives(Pairing pairing) throws IOException {
    Inspector inspector = Inspector.start(rig, pairing);

    // Some begin as a long VInt does, or as a map announces a BytesWritable.
    for (int number : List.of(LARGE, Integer.MAX_VALUE, 0x8c7f_ffff, 0x837f_ffff, 0x83, 0x8c)) {
      Script numbers = ints(number).then(vInt(number)).then(out -> out.writeLong(number));

      assertEquals(
          List.of(number, number, number).toString(),
          inspector.inspect(new Carrier(Reading.NUMBERS, numbers)));
      assertEquals(
          String.valueOf(number), inspector.inspect(new ObjectWritable(int.class, number)));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"HADOOP_TO_US", "US_TO_US", "US_TO_US_NATIVELY"})
  void trueLengthsArrive(Pairing pairing) throws IOException {
    Inspector inspector = Inspector.start(rig, pairing);
    Script text = new Text("a")::write;

    assertEquals(
        Collections.nCopies(100, "(null)").toString(),
        inspector.inspect(new Nulls().writing(ints(100))));
    assertEquals("[[], [a]]", inspector.inspect(new Table(ints(2, 0, 1).then(text))));
    assertEquals("[, 7f]", inspector.inspect(new Blobs().writing(ints(2, 0, 1).then(vInt(0x7f)))));
    assertEquals("[1, 97]", inspector.inspect(new Carrier(Reading.GZIP, text.gzipped())));
    // The last byte of these lengths, with the payload behind it, looks like a boast.
    for (int length : List.of(0x83, 0x8c)) {
      byte[] payload = "x".repeat(length).getBytes(UTF_8);
      assertEquals(
          "[" + new BytesWritable(payload) + "]",
          inspector.inspect(new Carrier(Reading.MAP, map(Script.BYTES_ID, Script.sized(payload)))));
      assertEquals(
          "x".repeat(length),
          inspector.inspect(new Carrier(Reading.TEXT, new Text(payload)::write)));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"US_TO_US", "US_TO_US_NATIVELY"})
  void trueLengthThatHoldsTheStartOfAFalseOneArrives(Pairing pairing) throws IOException {
    Depot depot = rig.depot(pairing);

    for (int length : List.of(0x8c_7f00, 0x18c_7f00)) {
      Text text = new Text(new byte[length]);
      assertEquals(length, depot.echo(text).getLength());
    }
  }
}
