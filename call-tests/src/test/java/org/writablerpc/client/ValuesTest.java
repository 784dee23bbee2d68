package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.writablerpc.testing.Failures.assertMentions;
import static org.writablerpc.testing.Failures.neverRan;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.writablerpc.core.Status;
import org.writablerpc.io.Configurable;
import org.writablerpc.io.Configuration;
import org.writablerpc.io.Text;
import org.writablerpc.io.Writable;
import org.writablerpc.io.WritableFactories;
import org.writablerpc.server.RpcServer;

/** What can be an argument or a result. */
class ValuesTest {
  @RegisterExtension
  final Rig rig = new Rig();

  enum Sign {
    PLUS,
    MINUS {
      @Override
      public String toString() {
        return "-";
      }
    }
  }

  static class Shape implements Writable {
    int size;

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeInt(size);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      size = in.readInt();
    }
  }

  private static final class Circle extends Shape {}

  static final class Minted extends Shape {
    final String mint;

    Minted(String mint) {
      this.mint = mint;
    }
  }

  static final class Tuned extends Shape implements Configurable {
    private Configuration conf;

    @Override
    public void readFields(DataInput in) throws IOException {
      size = in.readInt() * conf.getInt("scale", 1);
    }

    @Override
    public void setConf(Configuration conf) {
      this.conf = conf;
    }

    @Override
    public Configuration getConf() {
      return conf;
    }
  }

  interface Echo {
    boolean echo(boolean value);

    byte echo(byte value);

    char echo(char value);

    short echo(short value);

    int echo(int value);

    long echo(long value);

    float echo(float value);

    double echo(double value);

    Boolean echo(Boolean value);

    Byte echo(Byte value);

    Character echo(Character value);

    Short echo(Short value);

    Integer echo(Integer value);

    Long echo(Long value);

    Float echo(Float value);

    Double echo(Double value);

    String echo(String value);

    Sign echo(Sign value);

    byte[] echo(byte[] value);

    int[][][] echo(int[][][] value);

    Text[][] echo(Text[][] value);

    Shape echo(Shape value);

    void nothing();
  }

  interface Open {
    Writable echo(Writable value);
  }

  private static <T> T echoing(Class<T> type) {
    return type.cast(Proxy.newProxyInstance(
        type.getClassLoader(),
        new Class<?>[] {type},
        (proxy, method, arguments) -> arguments == null ? null : arguments[0]));
  }

  private Echo echo() {
    return rig.serve(Echo.class, echoing(Echo.class));
  }

  @Test
  void primitivesArriveExactly() {
    Echo echo = echo();
    assertEquals(true, echo.echo(true));
    assertEquals(Byte.MIN_VALUE, echo.echo(Byte.MIN_VALUE));
    assertEquals('\uffff', echo.echo('\uffff'));
    assertEquals(Short.MIN_VALUE, echo.echo(Short.MIN_VALUE));
    assertEquals(Integer.MIN_VALUE, echo.echo(Integer.MIN_VALUE));
    assertEquals(Long.MAX_VALUE, echo.echo(Long.MAX_VALUE));
    assertEquals(-0.0f, echo.echo(-0.0f));
    assertEquals(Double.NaN, echo.echo(Double.NaN));
    echo.nothing();
  }

  @Test
  void boxesArriveAsThemselves() {
    Echo echo = echo();
    Boolean no = false;
    assertEquals(no, echo.echo(no));
    assertEquals(Byte.valueOf("-7"), echo.echo(Byte.valueOf("-7")));
    assertEquals(Character.valueOf('x'), echo.echo(Character.valueOf('x')));
    assertEquals(Short.valueOf("300"), echo.echo(Short.valueOf("300")));
    assertEquals(Integer.valueOf(-1), echo.echo(Integer.valueOf(-1)));
    assertEquals(Long.valueOf(1L << 40), echo.echo(Long.valueOf(1L << 40)));
    assertEquals(Float.valueOf(1.5f), echo.echo(Float.valueOf(1.5f)));
    assertEquals(Double.valueOf(0.1), echo.echo(Double.valueOf(0.1)));
  }

  @Test
  void nullGoesAnywhere() {
    Echo echo = echo();
    assertNull(echo.echo((Long) null));
    assertNull(echo.echo((String) null));
    assertNull(echo.echo((Sign) null));
    assertNull(echo.echo((byte[]) null));
    assertNull(echo.echo((Shape) null));
    Text[][] texts = {null, {null, new Text("a")}, {}};
    assertArrayEquals(texts, echo.echo(texts));
  }

  @Test
  void stringsOfAnyLengthKeepEveryChar() {
    String text = "nul \0, lone \ud800, pair \ud83d\ude00, é€".repeat(100_000);
    assertEquals(text, echo().echo(text));
  }

  @Test
  void enumConstantWithABodyArrives() {
    assertSame(Sign.MINUS, echo().echo(Sign.MINUS));
  }

  @Test
  void arraysNestToAnyDepth() {
    int[][][] cube = {{{1, 2}, null, {}}, {}, {{3}}};
    assertArrayEquals(cube, echo().echo(cube));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 1023, 262_100, 262_144, 1 << 20, 20_000_003})
  void bytesArriveWholeAtEverySize(int size) {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    assertArrayEquals(bytes, echo().echo(bytes));
  }

  @Test
  void privateSubtypeOfADeclaredWritableKeepsItsClass() {
    Circle circle = new Circle();
    circle.size = 7;
    assertEquals(7, assertInstanceOf(Circle.class, echo().echo(circle)).size);
  }

  @Test
  void writableWithoutADefaultConstructorIsBuiltByItsFactory() {
    WritableFactories.setFactory(Minted.class, () -> new Minted("factory"));
    assertEquals("factory", ((Minted) echo().echo(new Minted("caller"))).mint);
  }

  @Test
  void writableGetsTheConfigurationBeforeItIsRead() {
    Configuration conf = new Configuration();
    conf.setInt("scale", 10);
    RpcServer server = rig.start(
        RpcServer.builder().register(Echo.class, echoing(Echo.class)).configuration(conf));
    Tuned tuned = new Tuned();
    tuned.size = 4;
    assertEquals(40, rig.client(server).proxy(Echo.class).echo(tuned).size);
  }

  @Test
  void declaringWritableAdmitsOnlyWhatIsBuiltInOrAllowed() {
    Open strict = rig.serve(Open.class, echoing(Open.class));
    assertEquals(new Text("a"), strict.echo(new Text("a")));
    neverRan(Status.BAD_DATA, () -> strict.echo(new Shape()), "allow(", "Shape");

    Configuration conf = new Configuration().allow(Shape.class);
    RpcServer server = rig.start(
        RpcServer.builder().configuration(conf).register(Open.class, echoing(Open.class)));
    Open lenient = rig.build(RpcClient.builder().address(server.address()).configuration(conf))
        .proxy(Open.class);
    assertInstanceOf(Shape.class, lenient.echo(new Shape()));
  }

  interface Unsendable {
    void run(Thread thread);
  }

  @Test
  void signatureThatCannotBeSentIsRefusedAtOnceOnBothSides() {
    RpcClient client = rig.client(rig.start(RpcServer.builder()));
    assertMentions(
        assertThrows(IllegalArgumentException.class, () -> client.proxy(Unsendable.class))
            .getMessage(),
        "Unsendable.run",
        "java.lang.Thread");
    assertMentions(
        assertThrows(
                IllegalArgumentException.class,
                () -> RpcServer.builder().register(Unsendable.class, thread -> {}))
            .getMessage(),
        "Unsendable.run",
        "java.lang.Thread");
  }
}
