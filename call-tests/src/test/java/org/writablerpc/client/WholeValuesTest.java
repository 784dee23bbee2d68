package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.writablerpc.testing.Failures.assertMentions;
import static org.writablerpc.testing.Failures.neverRan;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Multimap;
import com.google.common.util.concurrent.ListenableFuture;
import java.io.Externalizable;
import java.io.IOException;
import java.io.ObjectInput;
import java.io.ObjectInputStream;
import java.io.ObjectOutput;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.AbstractList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.writablerpc.core.Status;
import org.writablerpc.io.Configuration;
import org.writablerpc.server.RpcServer;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Classes that are more than their fields. Each arrives whole, or is refused. */
@Tag("values")
@SuppressWarnings({"UnusedMethod", "UnusedVariable"
}) // The hooks and fields are found by reflection.
class WholeValuesTest {
  @RegisterExtension
  final Rig rig = new Rig();

  static class Basket implements Serializable {
    transient List<String> items = new ArrayList<>(List.of("pear"));

    private void writeObject(ObjectOutputStream out) throws IOException {
      out.writeObject(items);
    }
  }

  static final class GiftBasket extends Basket {}

  static final class Index implements Serializable {
    List<String> words;
    transient Set<String> lookup;

    private void readObject(ObjectInputStream in) {
      throw new AssertionError("Java serialization is not used");
    }
  }

  public static final class Ledger implements Externalizable {
    transient long total;

    @Override
    public void writeExternal(ObjectOutput out) throws IOException {
      out.writeLong(total);
    }

    @Override
    public void readExternal(ObjectInput in) throws IOException {
      total = in.readLong();
    }
  }

  static final class Interned implements Serializable {
    String name;

    private Object writeReplace() {
      return name;
    }
  }

  static final class Checked implements Serializable {
    int amount;

    private void readObject(ObjectInputStream in) {
      throw new AssertionError("Java serialization is not used");
    }
  }

  static final class Unit implements Serializable {
    static final Unit METRE = new Unit("m");

    String symbol;
    transient int hash;

    Unit() {}

    Unit(String symbol) {
      this.symbol = symbol;
    }

    private Object readResolve() {
      return symbol.equals("m") ? METRE : symbol.equals("?") ? "no unit" : this;
    }
  }

  record Origin(int x) implements Serializable {
    static final Origin ZERO = new Origin(0);

    private Object readResolve() {
      return x == 0 ? ZERO : this;
    }
  }

  static final class Nothing {
    static final Nothing INSTANCE = new Nothing();

    private Nothing() {}
  }

  static final class Lazy {
    private Lazy() {}

    private static final class Holder {
      static final Lazy INSTANCE = new Lazy();
    }
  }

  static final class Colour {
    static final Colour RED = new Colour("red");
    static final Colour BLUE = new Colour("blue");

    final String name;

    private Colour() {
      this(null);
    }

    private Colour(String name) {
      this.name = name;
    }
  }

  static final class Marker {
    static final Marker START = new Marker();
    static final Marker END = new Marker();

    private Marker() {}
  }

  static final class Options {
    static final Options DEFAULT = new Options();

    int retries;

    private Options() {}
  }

  static final class Bag {
    static final Bag EMPTY = new Bag();

    transient List<String> items;

    private Bag() {}
  }

  /** What Scala's compiler makes of a case object. */
  @SuppressWarnings("IdentifierName")
  static final class None implements Serializable {
    static final None MODULE$ = new None();

    private None() {}

    private Object writeReplace() {
      return "a proxy";
    }
  }

  static final class Page extends ArrayList<String> {
    int total = 40;
  }

  static final class Window extends AbstractList<String> {
    final List<String> items = List.of("a");
    int offset = 10;

    @Override
    public String get(int index) {
      return items.get(index);
    }

    @Override
    public int size() {
      return items.size();
    }
  }

  static final class Labels extends HashMap<String, String> {
    String owner = "ops";
  }

  static final class Names extends ArrayList<String> {}

  abstract static class Task {
    Thread worker;
  }

  interface Echo {
    default Object any(Object value) {
      return value;
    }

    default List<String> list(List<String> value) {
      return value;
    }

    default Map<String, String> map(Map<String, String> value) {
      return value;
    }
  }

  interface Source<T> {
    default T get() {
      throw new AssertionError("A handler ran");
    }
  }

  interface OfBasket extends Source<Basket> {}

  interface OfGiftBasket extends Source<List<GiftBasket>> {}

  interface OfIndex extends Source<Index> {}

  interface OfLedger extends Source<Ledger> {}

  interface OfInterned extends Source<Interned> {}

  interface OfListMultimap extends Source<ArrayListMultimap<String, String>> {}

  interface OfMultimap extends Source<Multimap<String, String>> {}

  interface OfImmutableList extends Source<ImmutableList<String>> {}

  interface OfMono extends Source<Mono<String>> {}

  interface OfFlux extends Source<Flux<String>> {}

  interface OfListenableFuture extends Source<ListenableFuture<String>> {}

  interface OfTask extends Source<Task> {}

  private Echo echo() {
    Configuration conf = new Configuration().allowPackage("org.writablerpc.client");
    RpcServer server =
        rig.start(RpcServer.builder().configuration(conf).register(Echo.class, new Echo() {}));
    return rig.build(RpcClient.builder().address(server.address()).configuration(conf))
        .proxy(Echo.class);
  }

  @ParameterizedTest
  @ValueSource(
      classes = {
        OfBasket.class, OfGiftBasket.class, OfIndex.class, OfLedger.class, OfInterned.class,
            OfListMultimap.class,
        OfMultimap.class, OfImmutableList.class, OfMono.class, OfFlux.class,
            OfListenableFuture.class, OfTask.class
      })
  <T> void aTypeThatCanNeverArriveWholeIsRefusedBeforeAnyCall(Class<T> protocol) {
    T handler = protocol.cast(Proxy.newProxyInstance(
        protocol.getClassLoader(), new Class<?>[] {protocol}, (self, method, arguments) -> null));

    IllegalArgumentException refusal = assertThrows(
        IllegalArgumentException.class, () -> RpcServer.builder().register(protocol, handler));

    assertMentions(refusal.getMessage(), "cannot be sent", "Configuration.adapt");
    assertThrows(
        IllegalArgumentException.class,
        () -> RPC.getProxy(protocol, new InetSocketAddress(InetAddress.getLoopbackAddress(), 1)));
  }

  @Test
  void underObjectSuchAValueFailsItsCall() {
    Echo echo = echo();
    Multimap<String, String> multimap = ArrayListMultimap.create();
    multimap.put("k", "v");

    neverRan(Status.BAD_DATA, () -> echo.any(multimap), "Configuration.adapt");
    neverRan(
        Status.BAD_DATA,
        () -> echo.any(List.of(new Basket())),
        "items",
        "writeObject",
        "argument 1[0]");
  }

  @Test
  void anAdapterCarriesIt() {
    Configuration conf = new Configuration()
        .adapt(Basket.class, String.class, basket -> String.join(",", basket.items), text -> {
          Basket basket = new Basket();
          basket.items = List.of(text.split(",", -1));
          return basket;
        });
    Basket sent = new Basket();
    sent.items.add("fig");
    RpcServer server =
        rig.start(RpcServer.builder().configuration(conf).register(OfBasket.class, new OfBasket() {
          @Override
          public Basket get() {
            return sent;
          }
        }));

    OfBasket proxy = rig.build(RpcClient.builder().address(server.address()).configuration(conf))
        .proxy(OfBasket.class);

    assertEquals(List.of("pear", "fig"), proxy.get().items);
  }

  @Test
  void aClassWithHooksButNoStateOutsideItsFieldsStillTravels() {
    Checked sent = new Checked();
    sent.amount = 5;

    assertEquals(5, ((Checked) echo().any(sent)).amount);
  }

  @Test
  void aConstantArrivesAsTheOneInstanceHoweverBusyItsCodecIs() {
    Echo echo = echo();
    for (Object constant : List.of(
        Unit.METRE,
        Origin.ZERO,
        Nothing.INSTANCE,
        Lazy.Holder.INSTANCE,
        Colour.RED,
        Colour.BLUE,
        None.MODULE$)) {
      for (Object received : (List<?>) echo.any(Collections.nCopies(500, constant))) {
        assertSame(constant, received);
      }
    }
    assertEquals("ft", ((Unit) echo.any(new Unit("ft"))).symbol);
    assertEquals("green", ((Colour) echo.any(new Colour("green"))).name);
  }

  @Test
  void aConstantThatCouldBeChangedIsNeverSharedWithAHandler() {
    assertNotSame(Options.DEFAULT, echo().any(new Options()));
  }

  @Test
  void aConstantThatCannotBeToldFailsItsCall() {
    Echo echo = echo();

    neverRan(Status.BAD_DATA, () -> echo.any(new Bag()), "all its fields are transient");
    neverRan(Status.BAD_DATA, () -> echo.any(Marker.END), "make it an enum");
    neverRan(
        Status.BAD_DATA, () -> echo.any(new Unit("?")), "readResolve returned a java.lang.String");
  }

  @Test
  void aContainerThatIsMoreThanItsEntriesIsRefusedUnderObject() {
    Echo echo = echo();
    Properties defaults = new Properties();
    defaults.setProperty("k", "v");

    neverRan(Status.BAD_DATA, () -> echo.any(new Page()), "Page", "superclass java.util.ArrayList");
    neverRan(
        Status.BAD_DATA,
        () -> echo.any(Map.of("k", new Window())),
        "Window",
        "argument 1[0].value");
    neverRan(Status.BAD_DATA, () -> echo.any(new Labels()), "Labels");
    neverRan(Status.BAD_DATA, () -> echo.any(HashMultiset.create(List.of("a"))), "HashMultiset");
    neverRan(Status.BAD_DATA, () -> echo.any(new ArrayDeque<>(List.of("a"))), "ArrayDeque");
    neverRan(Status.BAD_DATA, () -> echo.any(new IdentityHashMap<>()), "IdentityHashMap");
    neverRan(Status.BAD_DATA, () -> echo.any(new Properties(defaults)), "its defaults");
  }

  @Test
  void oneThatIsOnlyItsEntriesTravelsUnderObject() {
    Echo echo = echo();
    Names names = new Names();
    names.add("a");
    Properties properties = new Properties();
    properties.setProperty("k", "v");

    for (Object value : List.of(
        names,
        properties,
        ImmutableList.of(1, 2),
        ImmutableMap.of("k", 1),
        Collections.unmodifiableSet(Set.of(1)))) {
      assertEquals(value, echo.any(value));
    }
    assertEquals(List.of("v"), echo.any(Map.of("k", "v").values()));
  }

  @Test
  void aDeclaredListOrMapPromisesOnlyItsEntries() {
    Echo echo = echo();
    Page page = new Page();
    page.add("a");
    Labels labels = new Labels();
    labels.put("k", "v");

    assertEquals(List.of("a"), echo.list(page));
    assertEquals(List.of("a"), echo.list(new Window()));
    assertEquals(Map.of("k", "v"), echo.map(labels));
  }
}
