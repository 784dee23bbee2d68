package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.EnumSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.writablerpc.core.RpcException;
import org.writablerpc.io.ArrayPrimitiveWritable;
import org.writablerpc.io.ArrayWritable;
import org.writablerpc.io.BooleanWritable;
import org.writablerpc.io.ByteWritable;
import org.writablerpc.io.BytesWritable;
import org.writablerpc.io.CompressedWritable;
import org.writablerpc.io.DoubleWritable;
import org.writablerpc.io.EnumSetWritable;
import org.writablerpc.io.FloatWritable;
import org.writablerpc.io.GenericWritable;
import org.writablerpc.io.IntWritable;
import org.writablerpc.io.LongWritable;
import org.writablerpc.io.MD5Hash;
import org.writablerpc.io.MapWritable;
import org.writablerpc.io.NullWritable;
import org.writablerpc.io.ObjectWritable;
import org.writablerpc.io.ShortWritable;
import org.writablerpc.io.SortedMapWritable;
import org.writablerpc.io.Text;
import org.writablerpc.io.TwoDArrayWritable;
import org.writablerpc.io.UTF8;
import org.writablerpc.io.VIntWritable;
import org.writablerpc.io.VLongWritable;
import org.writablerpc.io.VersionedWritable;
import org.writablerpc.io.Writable;
import org.writablerpc.io.WritableUtils;

/** Every built-in Writable as an argument and as a result. */
@SuppressWarnings("deprecation") // UTF8 is one of them.
class WritableTypesTest {
  @RegisterExtension
  final Rig rig = new Rig();

  interface Echo {
    NullWritable echo(NullWritable value);

    BooleanWritable echo(BooleanWritable value);

    ByteWritable echo(ByteWritable value);

    ShortWritable echo(ShortWritable value);

    IntWritable echo(IntWritable value);

    LongWritable echo(LongWritable value);

    FloatWritable echo(FloatWritable value);

    DoubleWritable echo(DoubleWritable value);

    VIntWritable echo(VIntWritable value);

    VLongWritable echo(VLongWritable value);

    BytesWritable echo(BytesWritable value);

    ArrayPrimitiveWritable echo(ArrayPrimitiveWritable value);

    ObjectWritable echo(ObjectWritable value);

    MapWritable echo(MapWritable value);

    Text echo(Text value);

    UTF8 echo(UTF8 value);

    MD5Hash echo(MD5Hash value);

    SortedMapWritable<Text> echo(SortedMapWritable<Text> value);

    EnumSetWritable<Suit> echo(EnumSetWritable<Suit> value);

    TextArray echo(TextArray value);

    IntGrid echo(IntGrid value);

    Choice echo(Choice value);

    Versioned echo(Versioned value);

    Zipped echo(Zipped value);
  }

  enum Suit {
    CLUBS,
    HEARTS {}
  }

  static final class TextArray extends ArrayWritable {
    TextArray() {
      super(Text.class);
    }
  }

  static final class IntGrid extends TwoDArrayWritable {
    IntGrid() {
      super(IntWritable.class);
    }
  }

  static final class Choice extends GenericWritable {
    @Override
    @SuppressWarnings({"unchecked", "rawtypes"}) // Java has no generic array literal.
    protected Class<? extends Writable>[] getTypes() {
      return new Class[] {IntWritable.class, Text.class};
    }
  }

  static final class Versioned extends VersionedWritable {
    @Override
    public byte getVersion() {
      return 3;
    }
  }

  static final class Zipped extends CompressedWritable {
    private final MapWritable map = new MapWritable();

    MapWritable map() {
      ensureInflated();
      return map;
    }

    @Override
    protected void writeCompressed(DataOutput out) throws IOException {
      map.write(out);
    }

    @Override
    protected void readFieldsCompressed(DataInput in) throws IOException {
      map.readFields(in);
    }
  }

  /** In no signature, so no call may bring it. */
  static final class Stranger extends Text {}

  /** The types whose bytes name no class of this test, so that they pass as a plain Writable. */
  static Stream<Writable> builtIns() {
    SortedMapWritable<Text> sorted = new SortedMapWritable<>();
    sorted.put(new Text("b"), new DoubleWritable(0.5));
    sorted.put(new Text("a"), NullWritable.get());
    MapWritable map = new MapWritable();
    map.put(new IntWritable(1), sorted);
    return Stream.of(
        NullWritable.get(),
        new BooleanWritable(true),
        new ByteWritable((byte) -2),
        new ShortWritable((short) -2),
        new IntWritable(258),
        new LongWritable(Long.MIN_VALUE),
        new FloatWritable(Float.NaN),
        new DoubleWritable(-0.0),
        new VIntWritable(300),
        new VLongWritable(1L << 40),
        new Text("a€"),
        new UTF8("\0😀"),
        new BytesWritable(new byte[] {1, -1}),
        MD5Hash.digest("abc"),
        new ArrayPrimitiveWritable(new short[] {1, 2}),
        new ObjectWritable(new String[] {"a", null}),
        sorted,
        map);
  }

  static Stream<Writable> allTypes() {
    TextArray array = new TextArray();
    array.set(new Writable[] {new Text("a"), new Text()});
    IntGrid grid = new IntGrid();
    grid.set(new Writable[][] {{new IntWritable(1)}, {}});
    Choice choice = new Choice();
    choice.set(new Text("a"));
    return Stream.concat(
        builtIns(),
        Stream.of(
            array,
            grid,
            choice,
            new Versioned(),
            zipped(new Text("a")),
            new EnumSetWritable<>(EnumSet.allOf(Suit.class)),
            new EnumSetWritable<>(null, Suit.class)));
  }

  private static Zipped zipped(Writable value) {
    Zipped zipped = new Zipped();
    zipped.map().put(NullWritable.get(), value);
    return zipped;
  }

  private Echo echo() {
    Object handler = Proxy.newProxyInstance(
        Echo.class.getClassLoader(), new Class<?>[] {Echo.class}, (proxy, method, args) -> args[0]);
    return rig.serve(Echo.class, (Echo) handler);
  }

  private static void assertSameValue(Writable sent, Object received) {
    assertSame(sent.getClass(), received.getClass());
    assertArrayEquals(
        WritableUtils.toByteArray(sent), WritableUtils.toByteArray((Writable) received));
  }

  @ParameterizedTest
  @MethodSource("allTypes")
  void travelsDeclaredAsItsOwnClass(Writable value) throws Exception {
    Method method = Echo.class.getMethod("echo", value.getClass());

    assertSameValue(value, method.invoke(echo(), value));
  }

  @ParameterizedTest
  @MethodSource("builtIns")
  void travelsDeclaredAsAnyWritable(Writable value) {
    assertSameValue(value, rig.serve(Any.class, v -> v).echo(value));
  }

  interface Any {
    Writable echo(Writable value);
  }

  interface Unzipper {
    String open(Zipped zipped);
  }

  @Test
  void aCompressedValueInflatesInTheHandlerUnderTheCallsAllowList() {
    Unzipper unzipper = rig.serve(Unzipper.class, zipped -> zipped.map().toString());

    assertEquals("{(null)=a}", unzipper.open(zipped(new Text("a"))));
    String message = assertThrows(
            UncheckedIOException.class, () -> unzipper.open(zipped(new Stranger())))
        .getMessage();
    assertTrue(message.contains("Stranger") && message.contains("allow"), message);
  }

  @Test
  void aPlainArrayFailsItsCallWithAdvice() {
    Any any = rig.serve(Any.class, value -> value);

    String message = assertThrows(
            RpcException.class, () -> any.echo(new ArrayWritable(new String[0])))
        .getMessage();

    assertTrue(message.contains("subclass"), message);
  }
}
