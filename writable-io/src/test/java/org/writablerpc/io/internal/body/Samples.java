package org.writablerpc.io.internal.body;

import static org.writablerpc.io.internal.body.Bodies.generic;

import java.lang.reflect.Array;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Collection;
import java.util.Date;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.writablerpc.io.Configuration;
import org.writablerpc.io.IntWritable;
import org.writablerpc.io.LongWritable;
import org.writablerpc.io.MapWritable;
import org.writablerpc.io.Text;
import org.writablerpc.io.Writable;
import org.writablerpc.io.internal.types.Types;

/** A random declared type, nested from every kind, and a source of its values. */
record Samples(Type type, Function<Random, Object> source) {
  enum Suit {
    CLUBS,
    HEARTS {}
  }

  record Pair<A, B>(A first, int between, B second) {}

  sealed interface Either<L, R> {}

  record Left<L, R>(L value) implements Either<L, R> {}

  record Right<R, L>(R value) implements Either<L, R> {}

  static final class Cell<T> {
    T content;
    double weight;

    @Override
    public boolean equals(Object other) {
      return other instanceof Cell<?> that
          && Objects.equals(content, that.content)
          && Double.compare(weight, that.weight) == 0;
    }

    @Override
    public int hashCode() {
      return Objects.hashCode(content);
    }
  }

  /** Compares its array by content, so that it can lie in a set or a list. */
  @SuppressWarnings("ArrayRecordComponent")
  record Row<T>(T[] cells, long[] numbers) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Row<?> that
          && Arrays.equals(cells, that.cells)
          && Arrays.equals(numbers, that.numbers);
    }

    @Override
    public int hashCode() {
      return Arrays.hashCode(cells);
    }
  }

  private static final List<Samples> COMPARABLE_LEAVES = List.of(
      new Samples(Boolean.class, Random::nextBoolean),
      new Samples(Byte.class, random -> (byte) random.nextInt()),
      new Samples(Character.class, random -> (char) random.nextInt()),
      new Samples(Short.class, random -> (short) random.nextInt()),
      new Samples(Integer.class, Random::nextInt),
      new Samples(Long.class, Random::nextLong),
      new Samples(Float.class, random -> Float.intBitsToFloat(random.nextInt())),
      new Samples(Double.class, Random::nextGaussian),
      new Samples(String.class, Samples::string),
      new Samples(Suit.class, random -> Suit.values()[random.nextInt(2)]),
      new Samples(BigInteger.class, random -> new BigInteger(100, random).negate()),
      new Samples(BigDecimal.class, random -> BigDecimal.valueOf(random.nextLong(), 3)),
      new Samples(UUID.class, random -> new UUID(random.nextLong(), random.nextLong())),
      new Samples(Instant.class, Samples::instant),
      new Samples(ZonedDateTime.class, random -> instant(random).atZone(ZoneId.of("Asia/Tehran"))),
      new Samples(OffsetDateTime.class, Samples::dateTime),
      new Samples(OffsetTime.class, random -> dateTime(random).toOffsetTime()),
      new Samples(LocalDateTime.class, random -> dateTime(random).toLocalDateTime()),
      new Samples(LocalDate.class, random -> dateTime(random).toLocalDate()),
      new Samples(LocalTime.class, random -> dateTime(random).toLocalTime()),
      new Samples(YearMonth.class, random -> YearMonth.from(dateTime(random))),
      new Samples(Date.class, random -> Date.from(instant(random))),
      new Samples(URI.class, random -> URI.create("urn:item:" + random.nextInt())),
      new Samples(Duration.class, random -> Duration.ofNanos(random.nextLong())),
      new Samples(ByteBuffer.class, random -> ByteBuffer.allocate(8).putLong(0, random.nextLong())),
      new Samples(Text.class, random -> new Text("text " + random.nextInt())),
      new Samples(LongWritable.class, random -> new LongWritable(random.nextLong())));

  static Configuration conf() {
    return new Configuration().allowPackage(Samples.class.getPackageName());
  }

  static Samples random(Random choice, int depth) {
    Samples leaf = COMPARABLE_LEAVES.get(choice.nextInt(COMPARABLE_LEAVES.size()));
    if (depth == 0) {
      return leaf;
    }
    Samples a = random(choice, depth - 1);
    Samples b = random(choice, choice.nextInt(depth));
    return switch (choice.nextInt(15)) {
      case 0 -> new Samples(generic(List.class, a.type), a::several);
      case 1 -> new Samples(generic(Set.class, a.type), r -> new LinkedHashSet<>(a.several(r)));
      case 2 ->
        new Samples(generic(SortedSet.class, leaf.type), r -> leaf.sorted(r, a).keySet());
      case 3 -> new Samples(generic(SortedMap.class, leaf.type, a.type), r -> leaf.sorted(r, a));
      case 4 -> new Samples(generic(Map.class, b.type, a.type), r -> b.map(r, a));
      case 5 -> new Samples(generic(Optional.class, a.type), r -> Optional.ofNullable(a.next(r)));
      case 6 ->
        new Samples(
            generic(Pair.class, a.type, b.type),
            r -> new Pair<>(a.next(r), r.nextInt(), b.next(r)));
      case 7 ->
        new Samples(
            generic(Either.class, a.type, b.type),
            r -> r.nextBoolean() ? new Left<>(a.next(r)) : new Right<>(b.next(r)));
      case 8 -> new Samples(generic(Cell.class, a.type), a::cell);
      case 9 -> new Samples(generic(Row.class, a.type), a::row);
      case 10 -> new Samples(Writable.class, Samples::mapWritable);
      case 11 -> new Samples(generic(Collection.class, a.type), a::several);
      case 12 -> new Samples(generic(EnumMap.class, Suit.class, a.type), a::bySuit);
      case 13 -> new Samples(generic(EnumSet.class, Suit.class), Samples::suits);
      default -> new Samples(Object.class, a.source);
    };
  }

  Object next(Random random) {
    return random.nextInt(8) == 0 ? null : source.apply(random);
  }

  private List<Object> several(Random random) {
    return Stream.generate(() -> next(random)).limit(random.nextInt(4)).toList();
  }

  private Map<Object, Object> map(Random random, Samples values) {
    Map<Object, Object> map = new LinkedHashMap<>();
    several(random).forEach(key -> map.put(key, values.next(random)));
    return map;
  }

  private TreeMap<Object, Object> sorted(Random random, Samples values) {
    Map<Object, Object> map = map(random, values);
    map.remove(null);
    return new TreeMap<>(map);
  }

  private EnumMap<Suit, Object> bySuit(Random random) {
    EnumMap<Suit, Object> map = new EnumMap<>(Suit.class);
    suits(random).forEach(suit -> map.put(suit, next(random)));
    return map;
  }

  private static EnumSet<Suit> suits(Random random) {
    EnumSet<Suit> suits = EnumSet.allOf(Suit.class);
    suits.removeIf(suit -> random.nextBoolean());
    return suits;
  }

  private Cell<Object> cell(Random random) {
    Cell<Object> cell = new Cell<>();
    cell.content = next(random);
    cell.weight = random.nextDouble();
    return cell;
  }

  private Row<Object> row(Random random) {
    Object[] cells = several(random).toArray((Object[]) Array.newInstance(Types.erase(type), 0));
    return new Row<>(cells, random.longs(random.nextInt(3)).toArray());
  }

  private static MapWritable mapWritable(Random random) {
    MapWritable map = new MapWritable();
    map.put(
        new IntWritable(random.nextInt()),
        random.nextBoolean() ? new Text("a") : mapWritable(random));
    return map;
  }

  private static Instant instant(Random random) {
    return Instant.ofEpochSecond(random.nextInt(), random.nextInt(1_000_000_000));
  }

  private static OffsetDateTime dateTime(Random random) {
    return instant(random).atOffset(ZoneOffset.ofTotalSeconds(random.nextInt(-64_800, 64_801)));
  }

  private static String string(Random random) {
    StringBuilder text = new StringBuilder();
    random
        .ints(random.nextInt(80), 0, random.nextBoolean() ? 0x100 : 0x10000)
        .forEach(c -> text.append((char) c));
    return text.toString();
  }
}
