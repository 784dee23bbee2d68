package org.writablerpc.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertThrowsExactly;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.testing.Failures.assertMentions;
import static org.writablerpc.testing.Failures.mayHaveRun;

import com.google.common.io.InsecureRecursiveDeleteException;
import com.google.common.util.concurrent.UncheckedTimeoutException;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.io.Configuration;
import org.writablerpc.io.Writable;
import org.writablerpc.server.RpcServer;
import org.writablerpc.testing.CapturedLog;
import org.writablerpc.testing.Relay;

/** What a caller gets when the handler throws. */
class ExceptionsTest {
  @RegisterExtension
  final Rig rig = new Rig();

  static class BankException extends Exception {
    BankException(String message) {
      super(message);
    }
  }

  static final class NoSuchAccount extends BankException {
    NoSuchAccount(String account) {
      super("no account " + account);
    }
  }

  static final class Overdrawn extends BankException {
    Overdrawn(long cents) {
      super("short by " + cents);
    }
  }

  static final class Frozen extends BankException implements Writable {
    final List<String> reasons = new ArrayList<>();

    Frozen(String message, int unusedCode) {
      super(message);
    }

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeUTF(String.join(",", reasons));
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      reasons.addAll(List.of(in.readUTF().split(",")));
    }
  }

  static final class DiskException extends IOException {
    DiskException(String message) {
      super(message);
    }
  }

  static final class Unforeseen extends IllegalStateException {
    Unforeseen(String message) {
      super(message);
    }
  }

  interface Bank {
    void act() throws BankException, IOException;

    CompletableFuture<Void> actLater() throws BankException, IOException;

    void plain();

    void anything() throws Exception;
  }

  private volatile Throwable toThrow;
  private RpcServer server;
  private Bank bank;

  @BeforeEach
  void connect() {
    connect(RpcServer.builder());
  }

  private void connect(RpcServer.Builder builder) {
    server = rig.start(builder.register(Bank.class, new Bank() {
      @Override
      public void act() {
        plain();
      }

      @Override
      public CompletableFuture<Void> actLater() {
        return CompletableFuture.runAsync(this::plain);
      }

      @Override
      public void plain() {
        ExceptionsTest.<RuntimeException>raise(toThrow);
      }

      @Override
      public void anything() {
        plain();
      }
    }));
    bank = rig.client(server).proxy(Bank.class);
  }

  @SuppressWarnings("unchecked")
  private static <T extends Throwable> void raise(Throwable thrown) throws T {
    throw (T) thrown;
  }

  static Stream<Throwable> keepTheirType() {
    return Stream.of(
        new BankException("closed\ntoday \ud800"),
        new BankException(null),
        new BankException("long ".repeat(50_000)),
        new NoSuchAccount("17"),
        new Overdrawn(250),
        new IOException("disk", new Error("a secret cause")),
        new FileNotFoundException("ledger"),
        new DiskException("full"),
        new IllegalArgumentException("amount"),
        new IllegalStateException(),
        new NoSuchElementException("none"),
        new NullPointerException("name"),
        new NumberFormatException("x"),
        new UnsupportedOperationException("never"));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("keepTheirType")
  void declaredAndCommonExceptionsKeepTypeAndMessage(Throwable thrown) {
    toThrow = thrown;
    Throwable blocking = assertThrowsExactly(thrown.getClass(), bank::act);
    Throwable later =
        assertThrows(ExecutionException.class, () -> bank.actLater().get()).getCause();

    for (Throwable caught : List.of(blocking, later)) {
      assertEquals(thrown.getClass(), caught.getClass());
      assertEquals(thrown.getMessage(), caught.getMessage());
      assertNull(caught.getCause());
    }
  }

  @Test
  void stackTraceIsTheCallers() throws Exception {
    toThrow = Rig.inThread(() -> new BankException("made elsewhere")).get();
    String trace = Arrays.toString(assertThrows(BankException.class, bank::act).getStackTrace());
    assertMentions(trace, "stackTraceIsTheCallers(");
    assertFalse(trace.contains("inThread"), trace);
  }

  @Test
  void writableExceptionKeepsItsFields() {
    Frozen frozen = new Frozen("frozen", 7);
    frozen.reasons.addAll(List.of("fraud", "audit"));
    toThrow = frozen;

    Frozen caught = assertThrows(Frozen.class, bank::act);

    assertEquals("frozen", caught.getMessage());
    assertEquals(frozen.reasons, caught.reasons);
  }

  @Test
  void subclassThatIsNotAdmittedArrivesAsTheNearestDeclaredClass() {
    toThrow = new InsecureRecursiveDeleteException("/ledger");
    IOException caught = assertThrowsExactly(IOException.class, bank::act);
    assertEquals(toThrow.getMessage(), caught.getMessage());
    assertMentions(
        caught.getSuppressed()[0].getMessage(), InsecureRecursiveDeleteException.class.getName());

    Configuration conf = new Configuration().allow(InsecureRecursiveDeleteException.class);
    Bank admitting = rig.build(RpcClient.builder().address(server.address()).configuration(conf))
        .proxy(Bank.class);
    assertEquals(
        "/ledger",
        assertThrowsExactly(InsecureRecursiveDeleteException.class, admitting::act)
            .getFile());
  }

  @Test
  void anyOtherExceptionGivesItsClassAndAnIdThatFindsItInTheLog() {
    CapturedLog log = rig.closing(new CapturedLog());
    toThrow = new Unforeseen("insert into customer values ('bo@example.org')");

    String first = mayHaveRun(
            Status.APPLICATION_ERROR, bank::plain, "Bank.plain", Unforeseen.class.getName())
        .getMessage();

    assertMentions(log.text(), idIn(first) + System.lineSeparator() + toThrow);
    // Past the rate of the log too, and for a class that is first thrown only then.
    for (int i = 0; i <= 200; i++) {
      toThrow = i < 200 ? toThrow : new BankException("bo@example.org is not declared here");
      String message = mayHaveRun(
              Status.APPLICATION_ERROR, bank::plain, toThrow.getClass().getName())
          .getMessage();
      assertFalse(message.contains("bo@"), message);
      assertMentions(log.text(), idIn(message));
    }
    assertTrue(log.linesWith("undeclared") < 50, log.linesWith("undeclared") + " lines");
  }

  private static String idIn(String message) {
    Matcher id = Pattern.compile("id [0-9a-f]{16}").matcher(message);
    assertTrue(id.find(), message);
    return id.group();
  }

  @Test
  void aWithheldMessageIsNowhereInTheFrame() throws IOException {
    Relay relay = rig.closing(new Relay(server.address()));
    ByteArrayOutputStream replies = relay.replies.record();
    Bank relayed = rig.client(relay.address()).proxy(Bank.class);
    toThrow = new UncheckedTimeoutException("bo@example.org");

    assertThrows(RpcException.class, relayed::plain);
    // Declaring Exception provides for no library's unchecked exception.
    Exception caught = assertThrowsExactly(Exception.class, relayed::anything);

    assertMentions(caught.getMessage(), idIn(caught.getMessage()));
    Throwable cause = toThrow;
    for (Exception wrapper :
        List.of(new IllegalStateException(cause), new IOException(new RuntimeException(cause)))) {
      toThrow = wrapper;
      assertMentions(
          assertThrowsExactly(wrapper.getClass(), relayed::act).getMessage(), "the server's log");
    }
    String wire = replies.toString(ISO_8859_1);
    assertMentions(wire, "UncheckedTimeoutException");
    assertFalse(wire.contains("bo@"), wire);
  }

  record Lazy(String name) {
    @Override
    public String name() {
      throw new Unforeseen("select name for bo@example.org");
    }
  }

  interface Names {
    default Lazy one() {
      return new Lazy("");
    }

    default Stream<Lazy> all() {
      return Stream.of(one());
    }
  }

  @Test
  void soIsThatOfAResultThatCannotBeWritten() {
    CapturedLog log = rig.closing(new CapturedLog());
    Names names = rig.serve(Names.class, new Names() {});

    for (Executable call : List.<Executable>of(names::one, () -> names.all().forEach(name -> {}))) {
      String message = mayHaveRun(Status.BAD_DATA, call, "accessor", Unforeseen.class.getName())
          .getMessage();
      assertFalse(message.contains("bo@"), message);
      assertMentions(log.text(), idIn(message), "bo@example.org");
    }
  }

  @Test
  void aServerMayExposeEveryMessage() {
    connect(RpcServer.builder().exposeExceptionMessages());
    toThrow = new Unforeseen("line one\nline two");
    mayHaveRun(
        Status.APPLICATION_ERROR,
        bank::plain,
        "Bank.plain",
        Unforeseen.class.getName() + ": line one\\nline two");

    toThrow = new BankException("not declared here");
    mayHaveRun(Status.APPLICATION_ERROR, bank::plain, "BankException: not declared here");
  }

  @ParameterizedTest
  @EnumSource(Status.class)
  void aHandlerChoosesTheStatusOfACallThatMayHaveRunAndIsNotRepeated(Status status) {
    AtomicInteger runs = new AtomicInteger();
    Runnable refusing = () -> {
      runs.incrementAndGet();
      throw new RpcException(status, "order 17");
    };
    RpcClient.Builder client = RpcClient.builder()
        .address(
            rig.start(RpcServer.builder().register(Runnable.class, refusing)).address(),
            rig.start(RpcServer.builder().register(Runnable.class, refusing)).address());

    mayHaveRun(status, rig.build(client).proxy(Runnable.class)::run, "Runnable.run", "): order 17");

    assertEquals(1, runs.get());
  }

  @Test
  void aFailureThatComesThroughAFutureNamesTheMethod() {
    toThrow = new BankException("closed");
    Throwable declared =
        assertThrows(ExecutionException.class, () -> bank.actLater().get()).getCause();
    server.close();
    Throwable lost =
        assertThrows(ExecutionException.class, () -> bank.actLater().get()).getCause();

    for (Throwable failure : List.of(declared, lost, lost.getCause())) {
      assertEquals(
          "[" + Bank.class.getName() + ".actLater(Unknown Source)]",
          Arrays.toString(failure.getStackTrace()));
    }
  }

  @Test
  void failureIsTheCauseOfAnIoExceptionWhereThatIsDeclared() {
    server.close();
    IOException caught = assertThrowsExactly(IOException.class, bank::act);
    assertEquals(
        Status.UNAVAILABLE,
        assertInstanceOf(RpcException.class, caught.getCause()).status());
  }

  @Test
  void nestedCallsFailureNeverPassesForTheOuterCalls() {
    Runnable lacking = rig.client(server).proxy(Runnable.class);
    Runnable guarded = rig.build(RpcClient.builder().address(server.address()).intercept(call -> {
          throw new RpcException(Status.OVERLOADED, "the circuit is open");
        }))
        .proxy(Runnable.class);
    for (Runnable nested : List.of(lacking, guarded)) {
      toThrow = assertThrows(RpcException.class, nested::run);
      mayHaveRun(Status.APPLICATION_ERROR, bank::plain, RpcException.class.getName());
      mayHaveRun(Status.APPLICATION_ERROR, bank::anything, RpcException.class.getName());
    }

    connect(RpcServer.builder().intercept(call -> {
      lacking.run();
      return call.proceed();
    }));
    mayHaveRun(Status.APPLICATION_ERROR, bank::plain, RpcException.class.getName());

    connect();
    toThrow = new IOException("wrapped", toThrow);
    assertNull(assertThrowsExactly(IOException.class, bank::act).getCause());
  }

  @Test
  void serverLogsUndeclaredExceptionsWithTheirTraceAtALimitedRate() {
    CapturedLog log = rig.closing(new CapturedLog());
    toThrow = new BankException("expected");
    assertThrows(BankException.class, bank::act);
    assertEquals("", log.text());

    toThrow = new IllegalStateException("surprise");
    for (int i = 0; i < 1000; i++) {
      assertThrows(IllegalStateException.class, bank::plain);
    }

    assertMentions(log.text(), "Bank.plain", "IllegalStateException: surprise", "\tat ");
    long lines = log.linesWith("undeclared");
    assertTrue(lines >= 10 && lines < 100, lines + " lines");
  }
}
