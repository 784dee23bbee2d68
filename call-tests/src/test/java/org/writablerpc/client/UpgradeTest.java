package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.writablerpc.testing.Failures.mayHaveRun;
import static org.writablerpc.testing.Failures.neverRan;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.writablerpc.core.Status;
import org.writablerpc.server.RpcServer;

/**
 * Two builds of one protocol, each in a class loader of its own, called from a thread whose context
 * loader sees neither.
 */
class UpgradeTest {
  private static final String COMMON = """
      import java.util.*;
      import org.jspecify.annotations.Nullable;
      public interface Shop {
        Customer customer(Customer value);
        Settings settings(Settings value);
        Shape shape(Shape value);
        Level level(Level value);
        Stock stock(Stock value);
        Contact contact(Contact value);
        Set<Key> keys(Set<Key> value);
        Refund refund(Refund value);
        Query query(Query value);
        interface Shape {}
        record Circle(int radius) implements Shape {}
        Shape SHAPE = new Circle(2);
      """;

  private static final String OLD = COMMON + """
        record Customer(String name, int age, @Nullable Fax fax) {}
        record Fax(String number) {}
        class Settings {
          long timeout = 5;
          public String toString() { return "timeout=" + timeout; }
        }
        enum Level { LOW, HIGH }
        record Stock(int count) {}
        record Contact(String mail) {}
        record Key(int id) {}
        record Refund(int cents) {}
        class Query {
          String text = "old";
          long legacy;
          public String toString() { return text; }
        }
        Refund REFUND = new Refund(1999);
        Query QUERY = new Query();
        Customer CUSTOMER = new Customer("Ada", 36, new Fax("1"));
        Settings SETTINGS = new Settings();
        Level LEVEL = Level.HIGH;
        Stock STOCK = new Stock(1);
        Contact CONTACT = new Contact("a");
      }
      """;

  private static final String NEW = COMMON + """
        String greeting(String value);
        record Customer(
          @Nullable List<Address> homes, int age, String name, Optional<String> nick, @Nullable Long id) {}
        record Address(String city, Level level) {}
        class Settings {
          Map<String, Address> places = Map.of("home", new Address("Oslo", Level.TOP));
          long timeout = 9;
          public String toString() { return "timeout=" + timeout + " places=" + places; }
        }
        enum Level { TOP, HIGH, LOW }
        record Stock(long count) {}
        record Contact(String email) {}
        record Key(int id, int revision) {}
        record Refund(long amountCents) {}
        class Query {
          String text;
          int limit = 20;
          boolean hideDeleted = true;
          @Nullable List<String> tags;
          Optional<String> owner;
          public String toString() { return List.of(text, limit, hideDeleted, tags, owner).toString(); }
        }
        Refund REFUND = new Refund(1999);
        Query QUERY = new Query();
        Customer CUSTOMER =
            new Customer(List.of(new Address("Oslo", Level.TOP)), 45, "Bo", Optional.of("b"), 7L);
        Settings SETTINGS = new Settings();
        Level LEVEL = Level.TOP;
        Stock STOCK = new Stock(1);
        Contact CONTACT = new Contact("a");
        Set<Key> KEYS = Set.of(new Key(1, 1), new Key(1, 2));
        String GREETING = "hello";
      }
      """;

  private static URLClassLoader oldBuild;
  private static URLClassLoader newBuild;

  @RegisterExtension
  final Rig rig = new Rig();

  private final ClassLoader contextLoader = Thread.currentThread().getContextClassLoader();

  /** What the server's handler was last given. */
  private volatile Object received;

  @BeforeAll
  static void compile(@TempDir Path folder) throws IOException {
    oldBuild = compile(folder.resolve("old"), OLD);
    newBuild = compile(folder.resolve("new"), NEW);
  }

  private static URLClassLoader compile(Path folder, String source) throws IOException {
    Path file = Files.writeString(Files.createDirectory(folder).resolve("Shop.java"), source);
    assertEquals(
        0,
        ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", file.toString()));
    return new URLClassLoader(
        new URL[] {folder.toUri().toURL()}, UpgradeTest.class.getClassLoader());
  }

  @AfterAll
  static void closeLoaders() throws IOException {
    oldBuild.close();
    newBuild.close();
  }

  @BeforeEach
  void hideBothBuilds() {
    Thread.currentThread().setContextClassLoader(ClassLoader.getPlatformClassLoader());
  }

  @AfterEach
  void restoreContextLoader() {
    Thread.currentThread().setContextClassLoader(contextLoader);
  }

  /** Calls a method with the caller's sample for it. The server answers with its own sample. */
  private String call(ClassLoader caller, ClassLoader callee, String name) throws Throwable {
    Class<?> protocol = caller.loadClass("Shop");
    Object proxy = rig.client(serve(callee.loadClass("Shop"))).proxy(protocol);
    Method method = Arrays.stream(protocol.getMethods())
        .filter(each -> each.getName().equals(name))
        .findAny()
        .orElseThrow();
    try {
      return String.valueOf(method.invoke(proxy, sample(method)));
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  private <T> RpcServer serve(Class<T> protocol) {
    Object handler = Proxy.newProxyInstance(
        protocol.getClassLoader(), new Class<?>[] {protocol}, (self, method, arguments) -> {
          received = arguments[0];
          return sample(method);
        });
    return rig.start(RpcServer.builder().register(protocol, protocol.cast(handler)));
  }

  private static Object sample(Method method) throws ReflectiveOperationException {
    return method
        .getDeclaringClass()
        .getField(method.getName().toUpperCase(Locale.ROOT))
        .get(null);
  }

  @Test
  void anOldClientCallsANewServerAfterComponentsWereAddedRemovedAndReordered() throws Throwable {
    assertEquals("Customer[name=Bo, age=45, fax=null]", call(oldBuild, newBuild, "customer"));
    assertEquals(
        "Customer[homes=[], age=36, name=Ada, nick=Optional.empty, id=null]", received.toString());
  }

  @Test
  void aNewClientCallsAnOldServerAfterComponentsWereAddedRemovedAndReordered() throws Throwable {
    assertEquals(
        "Customer[homes=[], age=36, name=Ada, nick=Optional.empty, id=null]",
        call(newBuild, oldBuild, "customer"));
    assertEquals("Customer[name=Bo, age=45, fax=null]", received.toString());
  }

  @Test
  void aPlainClassMayGainAFieldOfAClassThatTheOtherSideLacks() throws Throwable {
    assertEquals("timeout=9", call(oldBuild, newBuild, "settings"));
    assertEquals("timeout=5 places={home=Address[city=Oslo, level=TOP]}", received.toString());
  }

  @Test
  void aSubtypeComesFromTheLoaderOfEachSidesProtocol() throws Throwable {
    assertEquals("Circle[radius=2]", call(oldBuild, newBuild, "shape"));
    assertSame(newBuild, received.getClass().getClassLoader());
  }

  @Test
  void anAddedMethodFailsOnlyOnAServerThatLacksIt() throws Throwable {
    assertEquals("hello", call(newBuild, newBuild, "greeting"));
    neverRan(Status.NO_SUCH_METHOD, () -> call(newBuild, oldBuild, "greeting"), "greeting");
  }

  @Test
  void aConstantThatTheReaderLacksFailsAndAKnownOneKeepsItsName() {
    neverRan(Status.BAD_DATA, () -> call(newBuild, oldBuild, "level"), "Level", "TOP");
    mayHaveRun(Status.BAD_DATA, () -> call(oldBuild, newBuild, "level"), "Level", "TOP");
    assertEquals("HIGH", received.toString());
  }

  @Test
  void aChangedTypeFailsInBothDirections() {
    neverRan(
        Status.BAD_DATA, () -> call(oldBuild, newBuild, "stock"), "count has changed its type");
    neverRan(
        Status.BAD_DATA, () -> call(newBuild, oldBuild, "stock"), "count has changed its type");
  }

  @Test
  void aRenameFailsInBothDirections() {
    neverRan(Status.BAD_DATA, () -> call(oldBuild, newBuild, "contact"), "email looks renamed");
    neverRan(Status.BAD_DATA, () -> call(newBuild, oldBuild, "contact"), ".mail looks renamed");
  }

  @Test
  void soDoesARenameThatAlsoChangesTheType() {
    neverRan(
        Status.BAD_DATA,
        () -> call(oldBuild, newBuild, "refund"),
        "amountCents looks replaced",
        "cents");
    neverRan(Status.BAD_DATA, () -> call(newBuild, oldBuild, "refund"), ".cents looks replaced");
  }

  @Test
  void aFieldThatWasNotSentKeepsWhatItsConstructorGaveIt() {
    // The old build has no default for its own member, so it refuses the reply.
    mayHaveRun(Status.BAD_DATA, () -> call(oldBuild, newBuild, "query"), "legacy looks replaced");
    assertEquals("[old, 20, true, [], Optional.empty]", received.toString());
  }

  @Test
  void setElementsThatCollideOnceReadFail() {
    neverRan(Status.BAD_DATA, () -> call(newBuild, oldBuild, "keys"), "equal once read");
  }
}
