package org.writablerpc.io.internal.body;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.io.internal.body.Bodies.assertFails;
import static org.writablerpc.io.internal.body.Bodies.bytes;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.writablerpc.io.ArrayWritable;
import org.writablerpc.io.Configuration;
import org.writablerpc.io.DataOutputBuffer;
import org.writablerpc.io.ObjectWritable;
import org.writablerpc.io.Text;
import org.writablerpc.io.TwoDArrayWritable;
import org.writablerpc.io.Writable;
import org.writablerpc.io.WritableUtils;
import org.writablerpc.io.internal.bytes.LimitExceededException;

/** ObjectWritable in Hadoop's encoding, outside any call. */
class ClassicEncodingTest {
  private static final String H = "org.apache.hadoop.io.";
  private static final Set<String> INITIALIZED = ConcurrentHashMap.newKeySet();

  enum E {
    A,
    B {}
  }

  static class P implements Writable {
    @Override
    public void write(DataOutput out) throws IOException {
      out.writeByte(7);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      in.readByte();
    }
  }

  static final class Q extends P {}

  static final class NotWritable {
    static {
      INITIALIZED.add("NotWritable");
    }
  }

  static final class Filtered extends P {
    static {
      INITIALIZED.add("Filtered");
    }
  }

  private static String name(String name) {
    return "%04x '%s' ".formatted(name.length(), name);
  }

  private static String name(Class<?> type) {
    return name(type.getName());
  }

  private static byte[] classic(Object value, Class<?> declared, boolean compact)
      throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    ObjectWritable.writeObject(new DataOutputStream(bytes), value, declared, null, compact);
    return bytes.toByteArray();
  }

  private static Object parse(byte[] bytes, Configuration conf) throws IOException {
    return ObjectWritable.readObject(new DataInputStream(new ByteArrayInputStream(bytes)), conf);
  }

  private static Object parse(String hex) throws IOException {
    return parse(bytes(hex), null);
  }

  private static void assertEncoding(String hex, Object value, Class<?> declared)
      throws IOException {
    assertArrayEquals(bytes(hex), classic(value, declared, false));
    assertArrayEquals(new Object[] {value}, new Object[] {parse(hex)});
  }

  @Test
  void valuesHaveHadoopsBytes() throws IOException {
    assertEncoding(name("int") + "00000005", 5, int.class);
    assertEncoding(name("char") + "0041", 'A', char.class);
    assertEncoding(name(String.class) + name("hi"), "hi", String.class);
    assertEncoding(name(E.class) + name("B"), E.B, E.class);
    assertEncoding(name("[I") + "00000001" + name("int") + "00000005", new int[] {5}, int[].class);
    assertEncoding(name(H + "Text") + name(H + "Text") + "01 61", new Text("a"), Text.class);
    assertEncoding(name("[L" + H + "Text;") + "00000000", new Text[0], Text[].class);
  }

  @Test
  void aWritableNamesItsDeclaredAndItsActualClass() throws IOException {
    String hex = name(P.class) + name(Q.class) + "07";

    assertArrayEquals(bytes(hex), classic(new Q(), P.class, false));
    assertInstanceOf(Q.class, parse(hex));
  }

  @Test
  void nullIsANullInstanceThatKeepsItsDeclaredClass() throws IOException {
    String absent = name(H + "Writable") + name(H + "ObjectWritable$NullInstance");
    assertEncoding(absent + name(String.class), null, String.class);
    assertEncoding(absent + name("void"), null, void.class);

    ObjectWritable copy = WritableUtils.clone(new ObjectWritable(List.class, null), null);

    assertEquals("OW[class=interface java.util.List,value=null]", copy.toString());
  }

  @Test
  void aCompactArrayNamesItsComponentOnce() throws IOException {
    String row = name(H + "ArrayPrimitiveWritable$Internal") + name("int") + "00000001 00000005";
    String rows = name("[[I") + "00000001" + row;

    assertArrayEquals(bytes(rows), classic(new int[][] {{5}}, int[][].class, true));
    assertArrayEquals(new int[][] {{5}}, (int[][]) parse(rows));
  }

  @Test
  void largeArraysOfPrimitivesKeepEveryElement() throws IOException {
    long[] values = new Random(1).longs(1500).toArray();

    assertArrayEquals(values, (long[]) parse(classic(values, long[].class, false), null));
  }

  @Test
  void aBoxIsWrittenAsItsPrimitive() throws IOException {
    String five = name("int") + "00000005";

    assertEncoding(five, 5, Integer.class);
    assertEncoding(name(Integer[].class) + "00000001" + five, new Integer[] {5}, Integer[].class);
  }

  @Test
  void aConstantWithABodyIsDeclaredAsItsEnum() throws IOException {
    assertEquals(E.class, new ObjectWritable(E.B).getDeclaredClass());
    assertEncoding(name(E.class) + name("B"), E.B, ((Object) E.B).getClass());
  }

  @Test
  void aStringIsWrittenWholeOrNotAtAll() throws IOException {
    String longest = "x".repeat(65_535);
    DataOutputBuffer out = new DataOutputBuffer();

    assertEquals(longest, parse(classic(longest, String.class, false), null));
    assertFails(() -> new ObjectWritable(longest + "x").write(out), "65536");
    assertEquals(0, out.getLength());
  }

  @Test
  void whatCannotBeReadBackIsRefusedBeforeItsName() {
    DataOutputBuffer out = new DataOutputBuffer();

    assertFails(() -> new ObjectWritable(List.class, List.of()).write(out), "java.util.List");
    assertFails(() -> new ObjectWritable(int.class, 5L).write(out), "Expected int");
    assertFails(() -> new ObjectWritable(new ArrayWritable(Text.class)).write(out), "subclass");
    assertFails(() -> new ObjectWritable(new TwoDArrayWritable(Text.class)).write(out), "subclass");
    assertEquals(0, out.getLength());
  }

  @Test
  void noCodeOfAWrongOrFilteredClassRuns() {
    Configuration filter = new Configuration().setClassFilter(type -> type == P.class);
    byte[] filtered = bytes(name(P.class) + name(Filtered.class) + "07");

    assertFails(() -> parse(name(NotWritable.class) + name(NotWritable.class)), "NotWritable");
    assertFails(() -> parse(name(H + "Writable") + name(NotWritable.class)), "NotWritable");
    assertFails(() -> parse(name(H + "Text") + name(Filtered.class)), "Expected");
    assertFails(() -> parse(filtered, filter), "class filter");
    assertEquals(Set.of(), INITIALIZED);
  }

  @Test
  void badNamesAndCountsAreIoExceptions() {
    assertFails(() -> parse(name("no.Such")), "\"no.Such\" is not found");
    assertFails(() -> parse(name("[Lint;") + "00000000"), "not found");
    assertFails(() -> parse(name(E.class) + name("C")), "no constant \"C\"");
    assertFails(
        () -> parse(name(H + "Text") + name(H + "IntWritable") + "00000001"), "IntWritable");
    assertFails(
        () -> parse(name("[I") + "00000001" + name("long") + "0000000000000005"), "Element 0");
    assertFails(
        () -> parse(name(String[].class) + "00000001" + name("int") + "00000005"), "element 0");
    assertFails(() -> parse(name("[I") + "ffffffff"), "negative");
    assertFails(() -> parse(name("[J") + "7ffffff0"), "ends");
    assertThrows(EOFException.class, () -> parse(name(String[].class) + "7ffffff0"));
  }

  @Test
  void loadClassMapsWireNamesAndFailsUnchecked() {
    assertEquals(Text[].class, ObjectWritable.loadClass(null, "[L" + H + "Text;"));
    assertThrows(UncheckedIOException.class, () -> ObjectWritable.loadClass(null, "no.Such"));
  }

  @Test
  void theDepthLimitCanBeSet() throws IOException {
    String level = name(Object[].class) + "00000001";
    String leaf = name("void");
    Configuration shallow = new Configuration();
    shallow.setInt(Configuration.MAX_DEPTH, 3);

    assertFails(LimitExceededException.class, () -> parse(level.repeat(20_000) + leaf), "256");
    assertFails(() -> parse(bytes(level.repeat(4) + leaf), shallow), "limit of 3");
    assertNotNull(parse(bytes(level.repeat(3) + leaf), shallow));
  }

  @Test
  void aCyclicValueIsAnIoException() {
    ObjectWritable cycle = new ObjectWritable();
    cycle.set(cycle);

    assertFails(LimitExceededException.class, () -> cycle.write(new DataOutputBuffer()), "cyclic");
  }

  @Property(tries = 3000, seed = "5")
  void damageGivesAnIoExceptionOrAWholeValue(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    Writable[] value = {
      new ObjectWritable(new long[][] {{1, 2}, null}),
      new ObjectWritable(new E[] {E.B}),
      new ObjectWritable(new String[] {"é€"}),
      new Text("a")
    };
    byte[] bytes = classic(value, Writable[].class, false);
    assertFails(() -> parse(Arrays.copyOf(bytes, random.nextInt(bytes.length)), null));
    bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();

    Object received;
    try {
      received = parse(bytes, null);
    } catch (IOException refused) {
      return;
    }

    String again = new String(classic(received, received.getClass(), false), ISO_8859_1);
    assertTrue(again.startsWith(new String(bytes, 0, 32, ISO_8859_1)));
  }
}
