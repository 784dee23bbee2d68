package org.writablerpc.io.internal.body;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.writablerpc.io.ValueAdapter.parameterized;
import static org.writablerpc.io.internal.body.Bodies.assertFails;
import static org.writablerpc.io.internal.body.Bodies.codec;
import static org.writablerpc.io.internal.body.Bodies.read;
import static org.writablerpc.io.internal.body.Bodies.send;
import static org.writablerpc.io.internal.body.Bodies.write;

import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Currency;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.writablerpc.io.AdapterFactory;
import org.writablerpc.io.Configuration;
import org.writablerpc.io.ValueAdapter;

/** Factories that adapt a family of types. */
class AdapterFactoryTest {
  /** Cannot be sent without an adapter, because its only field is transient. */
  static final class Id<T> {
    final transient T key;

    Id(T key) {
      this.key = key;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Id<?> id && key.equals(id.key);
    }

    @Override
    public int hashCode() {
      return key.hashCode();
    }
  }

  @Retention(RetentionPolicy.RUNTIME)
  @interface AsText {}

  @AsText
  record Sku(String text) {
    @Override
    public String toString() {
      return text;
    }
  }

  record Order(Id<UUID> id, List<Id<Long>> lines) {}

  @SuppressWarnings("ArrayRecordComponent")
  record Batch(Id<Long>[] ids) {}

  record Box<T>(T content) {}

  record Boxes(Box<String> adapted, Box<Long> plain, Box<String> again) {}

  private static final AdapterFactory IDS =
      type -> type instanceof ParameterizedType id && id.getRawType() == Id.class
          ? ValueAdapter.ofGeneric(
              Id.class, id.getActualTypeArguments()[0], value -> value.key, key -> new Id<>(key))
          : null;

  private static final AdapterFactory ANNOTATED = type ->
      type instanceof Class<?> raw && raw.isAnnotationPresent(AsText.class) ? asText(raw) : null;

  private static final AdapterFactory CURRENCIES = only(
      Currency.class,
      () -> ValueAdapter.of(
          Currency.class, String.class, Currency::getCurrencyCode, Currency::getInstance));

  private static <T> ValueAdapter asText(Class<T> type) {
    return ValueAdapter.of(type, String.class, Object::toString, text -> {
      try {
        return type.getDeclaredConstructor(String.class).newInstance(text);
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    });
  }

  private static AdapterFactory only(Type wanted, Supplier<ValueAdapter> adapter) {
    return type -> type.equals(wanted) ? adapter.get() : null;
  }

  private static Configuration with(AdapterFactory factory) {
    return new Configuration().adapt(factory);
  }

  private static Configuration skuAs(Type wireType) {
    return with(only(
        Sku.class, () -> ValueAdapter.ofGeneric(Sku.class, wireType, Sku::text, x -> new Sku(""))));
  }

  private static IllegalArgumentException assertSkuRefused(Configuration conf, String... parts) {
    return assertFails(IllegalArgumentException.class, () -> codec(conf, Sku.class), parts);
  }

  @Test
  void eachMemberOfAGenericFamilyTravelsAsItsOwnWireType() throws IOException {
    Order order = new Order(new Id<>(new UUID(1, 2)), List.of(new Id<>(3L)));

    assertEquals(order, send(with(IDS), Order.class, order));
  }

  @Test
  @SuppressWarnings("unchecked")
  void anArrayOfAnAdaptedGenericTypeTravels() throws IOException {
    Batch batch = new Batch((Id<Long>[]) new Id<?>[] {new Id<>(1L), null});

    assertArrayEquals(batch.ids(), ((Batch) send(with(IDS), Batch.class, batch)).ids());
  }

  @Test
  void theWireValueIsCheckedAgainstTheTypeArgument() throws IOException {
    byte[] body = write(codec(with(IDS), parameterized(Id.class, Long.class)), new Id<>(1L));

    assertFails(
        () -> read(codec(with(IDS), parameterized(Id.class, String.class)), body),
        "Expected java.lang.String but found long");
  }

  @Test
  void aWireTypeMayUseTheParametersOfTheAdaptedClass() throws IOException {
    Type wireType = parameterized(List.class, Id.class.getTypeParameters()[0]);
    Configuration conf = with(type -> IDS.create(type) == null
        ? null
        : ValueAdapter.ofGeneric(
            Id.class, wireType, id -> List.of(id.key), keys -> new Id<>(((List<?>) keys).get(0))));
    Id<Sku> id = new Id<>(new Sku("a"));

    assertEquals(id, send(conf, parameterized(Id.class, Sku.class), id));
  }

  @Test
  void aClassMayBeAdaptedWithSomeArgumentsOnly() throws IOException {
    Configuration conf = with(only(
        parameterized(Box.class, String.class),
        () ->
            ValueAdapter.ofGeneric(Box.class, String.class, b -> b.content(), x -> new Box<>(x))));
    Boxes boxes = new Boxes(new Box<>("a"), new Box<>(1L), new Box<>("b"));

    assertEquals(boxes, send(conf, Boxes.class, boxes));
  }

  @Test
  void aFactoryWritesTheBytesOfAnAdapterForOneClass() throws IOException {
    Configuration single = new Configuration().adapt(Sku.class, String.class, Sku::text, Sku::new);
    Sku sku = new Sku("a");

    assertArrayEquals(
        write(codec(single, Sku.class), sku), write(codec(with(ANNOTATED), Sku.class), sku));
    assertEquals(sku, send(with(ANNOTATED), Sku.class, sku));
  }

  @Test
  void anInterfaceThatAFactoryAdaptsCoversItsImplementations() throws IOException {
    Configuration conf = with(only(
        Path.class, () -> ValueAdapter.of(Path.class, String.class, Path::toString, Path::of)));

    assertEquals(Path.of("a"), send(conf, Path.class, Path.of("a")));
    assertEquals(Path.of("a"), send(conf.allow(Path.class), Object.class, Path.of("a")));
  }

  @Test
  void theLatestFactoryWinsAndTheBuiltInOneComesLast() throws IOException {
    Configuration conf = new Configuration()
        .adapt(Instant.class, Long.class, Instant::getEpochSecond, Instant::ofEpochSecond)
        .adapt(only(
            Instant.class,
            () -> ValueAdapter.of(
                Instant.class, Long.class, Instant::toEpochMilli, Instant::ofEpochMilli)));

    assertEquals(
        Instant.ofEpochMilli(1002), send(conf, Instant.class, Instant.ofEpochSecond(1, 2_000_003)));
  }

  @Test
  void aFactoryIsAskedOnceAboutATypeAndNeverAboutAFixedEncoding() throws IOException {
    List<Type> asked = new ArrayList<>();
    BodyCodec codec = codec(recording(asked), parameterized(Box.class, Sku[].class));

    read(codec, write(codec, new Box<>(new Sku[] {new Sku("a")})));

    assertEquals(Set.of(parameterized(Box.class, Sku[].class), Sku.class), Set.copyOf(asked));
    assertEquals(2, asked.size());
  }

  @Test
  void aFactoryNeitherAdmitsNorSeesAClassThatAPeerNames() throws IOException {
    BodyCodec sender = codec(with(ANNOTATED).adapt(CURRENCIES), Object.class);
    List<Type> asked = new ArrayList<>();
    BodyCodec receiver = codec(recording(asked), Object.class);
    BodyCodec allowing =
        codec(with(ANNOTATED).adapt(CURRENCIES).allow(Sku.class, Currency.class), Object.class);
    Currency euro = Currency.getInstance("EUR");

    for (Object value :
        List.of(new Sku("a"), new Sku[] {new Sku("a")}, euro, new Currency[] {euro})) {
      byte[] body = write(sender, value);

      assertFails(() -> read(receiver, body), "is not allowed in this protocol");
      assertArrayEquals(new Object[] {value}, new Object[] {read(allowing, body)});
    }
    assertFalse(asked.contains(Sku.class) || asked.contains(Currency.class), asked::toString);
  }

  private static Configuration recording(List<Type> asked) {
    return with(ANNOTATED).adapt(CURRENCIES).adapt(type -> {
      asked.add(type);
      return null;
    });
  }

  @Test
  void aFactoryThatThrowsIsRefusedEarlyWithItsCause() {
    RuntimeException thrown = new IllegalStateException("no parser");
    Configuration conf = with(only(Sku.class, () -> {
      throw thrown;
    }));

    Throwable refusal =
        assertSkuRefused(conf, "Sku cannot be sent", "adapter factory", "no parser");

    assertSame(thrown, refusal.getCause().getCause());
    assertFails(() -> write(codec(conf, Object.class), new Sku("a")), "no parser");
  }

  @Test
  void anAdapterThatCouldNeverWorkIsRefusedEarly() {
    assertSkuRefused(
        with(type -> CURRENCIES.create(Currency.class)), "an adapter of java.util.Currency");
    assertSkuRefused(skuAs(Sku.class), "this adapter again");
    assertSkuRefused(skuAs(void.class), "has no values");
    assertSkuRefused(skuAs(new Type() {}), "malformed wire type");
    assertSkuRefused(skuAs(Thread.class), "java.lang.Thread cannot be sent", "its wire type");
    assertSkuRefused(skuAs(parameterized(Id.class, Sku.class)).adapt(IDS), "without end");
  }

  @Test
  void aWireValueOfAnotherTypeFailsItsCall() {
    assertFails(
        () -> write(codec(skuAs(Long.class), Sku.class), new Sku("a")), "found java.lang.String");
  }

  @Test
  void aGenericTypeNeedsFittingArguments() {
    assertFails(
        IllegalArgumentException.class, () -> parameterized(List.class), "takes 1 type arguments");
    assertFails(
        IllegalArgumentException.class, () -> parameterized(List.class, int.class), "use its box");
  }
}
