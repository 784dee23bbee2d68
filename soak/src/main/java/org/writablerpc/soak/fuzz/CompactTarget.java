package org.writablerpc.soak.fuzz;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.writablerpc.io.Text;
import org.writablerpc.io.Writable;
import org.writablerpc.io.internal.body.BodyCodec;
import org.writablerpc.io.internal.body.Codecs;
import org.writablerpc.io.internal.body.ExceptionCodec;
import org.writablerpc.io.internal.bytes.ByteSink;
import org.writablerpc.io.internal.bytes.MemoryMeter;
import org.writablerpc.soak.fuzz.Samples.Suit;

/** Reads the body of a call with one of several signatures, or the body of an exception. */
@SuppressWarnings("ArrayRecordComponent") // The records are never compared.
public final class CompactTarget {
  sealed interface Shape permits Circle, Group {}

  record Circle(double radius, Suit suit, String label) implements Shape {}

  record Group(List<Shape> members, Optional<Group> parent, long[] marks) implements Shape {}

  // Each of these stands for a signature: its components are the parameters.

  record Scalars(boolean a, char b, int c, Long d, String e, byte[] f, String[][] g, Suit h) {}

  record Containers(
      List<Text> a,
      Set<Circle> b,
      Map<String, List<Integer>> c,
      SortedMap<Long, Shape> d,
      EnumSet<Suit> e) {}

  record Adapted(
      UUID a,
      BigDecimal b,
      BigInteger c,
      Instant d,
      Duration e,
      LocalDate f,
      ZonedDateTime g,
      URI h,
      ByteBuffer i,
      OptionalInt j) {}

  record Tree(Shape shape) {}

  record AnyWritable(Writable value) {}

  record Anything(Object value) {}

  private static final List<Class<?>> SIGNATURES = List.of(
      Scalars.class,
      Containers.class,
      Adapted.class,
      Tree.class,
      AnyWritable.class,
      Anything.class);
  private static final Codecs CODECS = new Codecs(
      Oracle.strictConfiguration().allow(Samples.OWN_CLASSES),
      CompactTarget.class.getClassLoader(),
      256);
  private static final List<BodyCodec> BODIES =
      SIGNATURES.stream().map(CompactTarget::bodyOf).toList();
  private static final ExceptionCodec EXCEPTIONS =
      CODECS.exceptions(List.of(IOException.class), Set.of());

  private CompactTarget() {}

  private static BodyCodec bodyOf(Class<?> signature) {
    List<Type> types = new ArrayList<>();
    for (RecordComponent component : signature.getRecordComponents()) {
      types.add(component.getGenericType());
    }
    return CODECS.body(types);
  }

  public static List<byte[]> seeds() throws IOException, ReflectiveOperationException {
    Circle circle = new Circle(1.5, Suit.CLUBS, "\uD83D\uDE00");
    Group inner = new Group(List.of(circle), Optional.empty(), null);
    Group group = new Group(List.of(circle, inner), Optional.of(inner), new long[] {1});
    List<Record> calls = new ArrayList<>(List.of(
        new Scalars(true, 'x', -1, 7L, "é", new byte[3], new String[][] {{"a", null}}, Suit.HEARTS),
        new Containers(
            List.of(new Text("a"), new Text("b")),
            Set.of(circle),
            Map.of("k", List.of(1, 300)),
            new TreeMap<>(Map.of(1L, circle, 2L, group)),
            EnumSet.allOf(Suit.class)),
        new Adapted(
            new UUID(1, 2),
            new BigDecimal("1.25"),
            BigInteger.TEN.pow(30),
            Instant.ofEpochSecond(1, 2),
            Duration.ofMillis(1500),
            LocalDate.of(2020, 2, 29),
            ZonedDateTime.parse("2020-02-29T01:02:03+01:00[Europe/Paris]"),
            URI.create("file:/a?b#c"),
            ByteBuffer.allocate(2),
            OptionalInt.of(3)),
        new Tree(group),
        new Anything(List.of(1, "a", group, Map.of(Suit.CLUBS, Set.of(2.5, new UUID(3, 4))))),
        new Anything(new Object[] {new int[] {1}, null, Optional.of(new Text("t"))})));
    Samples.writables().forEach(value -> calls.add(new AnyWritable(value)));

    List<byte[]> seeds = new ArrayList<>();
    for (Record call : calls) {
      List<Object> arguments = new ArrayList<>();
      for (RecordComponent component : call.getClass().getRecordComponents()) {
        arguments.add(component.getAccessor().invoke(call));
      }
      int choice = SIGNATURES.indexOf(call.getClass());
      ByteSink out = new ByteSink(64);
      BODIES.get(choice).write(out, arguments.toArray());
      seeds.add(Samples.seed(choice, out.array(), out.size()));
    }
    ByteSink out = new ByteSink(64);
    EXCEPTIONS.write(out, new FileNotFoundException("gone"));
    seeds.add(Samples.seed(BODIES.size(), out.array(), out.size()));
    return seeds;
  }

  public static void fuzzerTestOneInput(byte[] input) {
    if (input.length == 0) {
      return;
    }
    int length = input.length - 1;
    int choice = Math.floorMod(input[0], BODIES.size() + 1);
    if (choice == BODIES.size()) {
      Oracle.accepts(input, () -> EXCEPTIONS.read(input, 1, length, MemoryMeter.UNLIMITED));
      return;
    }
    BodyCodec body = BODIES.get(choice);
    Oracle.accepts(input, () -> {
      Object[] values = body.read(input, 1, length, MemoryMeter.UNLIMITED);
      Samples.inflate(values[0]);
      echo(body, values);
    });
  }

  /** What a handler was given and can send on must be readable by the next. */
  private static void echo(BodyCodec body, Object[] values) throws IOException {
    ByteSink out = new ByteSink(64);
    body.write(out, values);
    try {
      body.read(out.array(), 0, out.size(), MemoryMeter.UNLIMITED);
    } catch (IOException e) {
      throw new UncheckedIOException("Values that were read and written cannot be read again", e);
    }
  }
}
