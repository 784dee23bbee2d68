package org.writablerpc.io.internal.body;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.io.internal.body.Bodies.bytes;
import static org.writablerpc.io.internal.body.Bodies.codec;
import static org.writablerpc.io.internal.body.Bodies.generic;
import static org.writablerpc.io.internal.body.Bodies.read;
import static org.writablerpc.io.internal.body.Bodies.write;

import java.io.IOException;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.writablerpc.io.Configuration;
import org.writablerpc.io.NullWritable;
import org.writablerpc.io.ObjectWritable;
import org.writablerpc.io.Text;
import org.writablerpc.io.Writable;
import org.writablerpc.io.internal.bytes.ByteSink;
import org.writablerpc.io.internal.bytes.MemoryMeter;
import org.writablerpc.io.internal.bytes.VarInts;

/** The exact bytes of docs/value-encoding.md. */
class CompactBytesTest {
  private static final String PREFIX = CompactBytesTest.class.getName();

  enum Size {
    S,
    L
  }

  record Line(int count, List<String> tags) {}

  private static void assertBytes(String hex, Type type, Object value) throws IOException {
    HexFormat format = HexFormat.ofDelimiter(" ");
    assertEquals(format.formatHex(bytes(hex)), format.formatHex(write(type, value)));
    assertTrue(Objects.deepEquals(value, read(type, bytes(hex))));
  }

  @Test
  void aWideStringOfAnyLengthIsBigEndianAndKeepsUnpairedSurrogates() throws IOException {
    for (int pairs = 1; pairs <= 200; pairs++) {
      ByteSink header = new ByteSink(VarInts.MAX_SIZE);
      VarInts.write(header, 4L * pairs + 1);
      String units = "20ac d801".repeat(pairs);
      assertBytes(
          "09" + HexFormat.of().formatHex(header.toByteArray()) + units + "00",
          String.class,
          "€\ud801".repeat(pairs));
    }
  }

  @Test
  void twoLongsTakeNineteenBytes() throws IOException {
    byte[] body =
        ObjectWritable.writeCompact(new Object[] {2L, 3L}, List.of(long.class, long.class), null);

    assertArrayEquals(bytes("06 0000000000000002 06 0000000000000003 00"), body);
  }

  @Test
  void noValuesTakeOneByte() throws IOException {
    assertArrayEquals(bytes("00"), ObjectWritable.writeCompact(new Object[0], List.of(), null));
  }

  @Test
  void primitivesAreATagAndTheirBigEndianBytes() throws IOException {
    assertBytes("01 01 00", boolean.class, true);
    assertBytes("02 fe 00", byte.class, (byte) -2);
    assertBytes("03 20ac 00", char.class, '€');
    assertBytes("04 fffe 00", short.class, (short) -2);
    assertBytes("05 00000102 00", int.class, 258);
    assertBytes("05 00000102 00", Integer.class, 258);
    assertBytes("07 3fc00000 00", float.class, 1.5f);
    assertBytes("08 3ff8000000000000 00", double.class, 1.5);
  }

  @Test
  void nullAndVoidAreOneByte() throws IOException {
    assertBytes("00 00", String.class, null);
    assertBytes("00 00", void.class, null);
    assertBytes("00 00", Void.class, null);
  }

  @Test
  void stringsAreLatin1OrUtf16() throws IOException {
    assertBytes("09 04 'h' e9 00", String.class, "hé");
    assertBytes("09 05 0061 20ac 00", String.class, "a€");
    assertBytes("09 8f 80 '" + "x".repeat(64) + "' 00", String.class, "x".repeat(64));
  }

  @Test
  void arraysNameTheirComponent() throws IOException {
    assertBytes("14 02 0001 0002 00", short[].class, new short[] {1, 2});
    assertBytes("0a 09 02 09 02 'a' 00 00", String[].class, new String[] {"a", null});
    assertBytes("0a 12 01 12 01 07 00", byte[][].class, new byte[][] {{7}});
    assertBytes("0a 0a 05 01 0a 05 00 00", Integer[][].class, new Integer[][] {{}});
  }

  @Test
  void containersAreACountAndTheirValues() throws IOException {
    assertBytes("0b 01 02 07 00", generic(List.class, Byte.class), List.of((byte) 7));
    assertBytes("0c 01 01 01 00", generic(Set.class, Boolean.class), Set.of(true));
    assertBytes("0d 00 00", generic(SortedSet.class, String.class), new TreeSet<>());
    assertBytes("0e 01 09 02 'a' 01 00 00", Map.class, Map.of("a", false));
    assertBytes("0f 00 00", SortedMap.class, new TreeMap<>());
    assertBytes("10 00 00", Optional.class, Optional.empty());
  }

  @Test
  void builtInWritablesAndValueTypesNeedNoTable() throws IOException {
    assertBytes("2c 00000002 01 'a' 00", Text.class, new Text("a"));
    assertBytes("22 00000000 00", Writable.class, NullWritable.get());
    assertBytes("49 06 0000000000000001 00", LocalDate.class, LocalDate.ofEpochDay(1));
    assertBytes("41 0a 19 02 40 12 01 0f 05 00000001 00", BigDecimal.class, new BigDecimal("1.5"));
  }

  @Test
  void anEnumIsItsNameAndATableEntry() throws IOException {
    assertBytes("80 02 'L'  38 02 6c '" + PREFIX + "$Size' 00000039 01", Size.class, Size.L);
  }

  @Test
  void aRecordListsItsMembersInTheTable() throws IOException {
    assertBytes(
        "80 05 00000002 0b 01 09 02 'a'  4a 04 6c '" + PREFIX + "$Line' 02 0a 'count' 05"
            + " 08 'tags' 7f ab32b2a5  0000004b 01",
        Line.class,
        new Line(2, List.of("a")));
  }

  @Test
  void eachNameStandsOnce() throws IOException {
    Line[] lines = new Line[100];
    Arrays.fill(lines, new Line(1, List.of()));

    String body = new String(write(Line[].class, lines), ISO_8859_1);

    assertTrue(body.contains("$Line") && body.contains("count"));
    assertEquals(body.indexOf("$Line"), body.lastIndexOf("$Line"));
    assertEquals(body.indexOf("count"), body.lastIndexOf("count"));
  }

  @Test
  void aTableIndexPast126FollowsItsTag() throws IOException {
    String others = "03 02 02 'E'".repeat(127);
    byte[] body = bytes("ff 7f 02 'L'" + others + "38 02 6c '" + PREFIX + "$Size' 00000235 01");

    assertEquals(Size.L, read(Size.class, body));
  }

  @Test
  void aBodyIsAppendedAndReadFromTheMiddleOfAnArray() throws IOException {
    BodyCodec codec = codec(Line.class);
    ByteSink sink = new ByteSink(0);
    sink.writeInt(-1);
    codec.writeOne(sink, new Line(1, List.of("a")));
    int length = sink.size() - Integer.BYTES;
    sink.writeInt(-1);

    Object read = codec.readOne(sink.array(), Integer.BYTES, length, MemoryMeter.UNLIMITED);

    assertEquals(new Line(1, List.of("a")), read);
  }

  @Test
  void aBodyCanBeReadWithoutItsDeclaredTypes() throws IOException {
    Object[] values = {5, new String[] {"a"}, new Line(1, List.of()), null};
    byte[] body = ObjectWritable.writeCompact(
        values, List.of(int.class, String[].class, Line.class, Text.class), null);

    Object[] read = ObjectWritable.readCompact(
        body, Collections.nCopies(4, Object.class), new Configuration().allow(Line.class));

    assertArrayEquals(values, read);
    assertInstanceOf(String[].class, read[1]);
  }
}
