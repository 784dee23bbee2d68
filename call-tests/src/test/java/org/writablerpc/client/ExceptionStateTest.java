package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrowsExactly;
import static org.writablerpc.testing.Failures.assertMentions;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.SocketTimeoutException;
import java.net.URISyntaxException;
import java.nio.charset.MalformedInputException;
import java.nio.file.AccessDeniedException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.text.ParseException;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.MissingResourceException;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.writablerpc.io.Writable;
import org.writablerpc.server.RpcServer;

/** A declared exception is a value like any other: it arrives with its class, message and fields. */
@Tag("values")
class ExceptionStateTest {
  @RegisterExtension
  final Rig rig = new Rig();

  static class Declined extends Exception {
    final int code;
    final boolean retryable;

    Declined(String message) {
      this(message, 500, true);
    }

    Declined(String message, int code, boolean retryable) {
      super(message);
      this.code = code;
      this.retryable = retryable;
    }
  }

  record Violation(String field, Instant at) {}

  static final class Invalid extends Declined {
    final List<Violation> violations;

    @SuppressWarnings("HidingField") // Both must arrive.
    final String code = String.valueOf(System.nanoTime());

    Invalid(List<Violation> violations) {
      super("invalid", 422, false);
      this.violations = violations;
    }
  }

  static final class Stuck extends Declined {
    final Thread owner = Thread.currentThread();
    final Object detail;
    transient int attempts = 7;

    Stuck(Object detail) {
      super("stuck", 423, true);
      this.detail = detail;
    }
  }

  static final class Composed extends Declined {
    Composed(String detail, int code) {
      super(detail, code, false);
    }

    @Override
    public String getMessage() {
      return "[" + code + "] " + String.valueOf(super.getMessage()).toUpperCase(Locale.ROOT);
    }

    String detail() {
      return super.getMessage();
    }
  }

  static final class Prefixed extends Declined implements Writable {
    long account;

    Prefixed(String detail) {
      super(detail);
    }

    @Override
    public String getMessage() {
      return account + ": " + super.getMessage() + ".";
    }

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeLong(account);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      account = in.readLong();
    }
  }

  static final class Misplaced extends Declined {
    final Path path;

    Misplaced(String path) {
      super(null, 404, false);
      this.path = Path.of(path);
    }

    @Override
    public String getMessage() {
      return path.toString();
    }
  }

  static final class Duplicate extends SQLException {
    final String constraint;

    Duplicate(String constraint) {
      super("duplicate", "23505", 19);
      this.constraint = constraint;
    }
  }

  interface Till {
    void pay()
        throws Declined, IOException, SQLException, URISyntaxException, ParseException,
            DateTimeParseException, PatternSyntaxException, InvalidPathException,
            MissingResourceException;
  }

  private volatile Exception toThrow;
  private Till till;

  @BeforeEach
  void connect() {
    RpcServer server = rig.start(RpcServer.builder()
        .maxFrameBytes(100_000)
        .register(Till.class, () -> this.<RuntimeException>raise()));
    till = rig.client(server).proxy(Till.class);
  }

  @SuppressWarnings("unchecked")
  private <T extends Exception> void raise() throws T {
    throw (T) toThrow;
  }

  @SuppressWarnings("unchecked")
  private <T extends Exception> T send(T thrown) {
    toThrow = thrown;
    T caught = (T) assertThrowsExactly(thrown.getClass(), till::pay);
    assertEquals(thrown.getMessage(), caught.getMessage());
    assertNull(caught.getCause());
    return caught;
  }

  @Test
  void fieldsAreThoseThatWereSentAndNotAConstructors() {
    Declined caught = send(new Declined("stolen card", 402, false));

    assertEquals(List.of(402, false), List.of(caught.code, caught.retryable));
    assertEquals(0, caught.getSuppressed().length);
  }

  @Test
  void inheritedHiddenAndNestedFieldsTravel() {
    Invalid sent = new Invalid(List.of(new Violation("name", Instant.EPOCH)));

    Invalid caught = send(sent);

    assertEquals(sent.violations, caught.violations);
    assertEquals(sent.code, caught.code);
    assertEquals(422, ((Declined) caught).code);
  }

  @Test
  void aFieldThatCannotTravelIsZeroAndIsNamed() {
    for (Object detail : List.of(new Object(), new byte[200_000])) {
      Stuck caught = send(new Stuck(detail));

      assertEquals(423, caught.code);
      assertEquals(
          Arrays.asList(null, null, 0),
          Arrays.asList(caught.owner, caught.detail, caught.attempts));
      assertMentions(
          caught.getSuppressed()[0].getMessage(), "Till.pay", "(owner, detail, attempts)");
    }
    assertEquals("fits", send(new Stuck("fits")).detail);
  }

  @Test
  void anOverriddenGetMessageGivesTheSameText() {
    assertEquals("too late", send(new Composed("too late", 408)).detail());

    assertEquals(404, send(new Misplaced("ledger")).code);

    Prefixed writable = new Prefixed("frozen");
    writable.account = 17;
    assertEquals(17, send(writable).account);
  }

  static Stream<Exception> ofTheJdk() {
    InterruptedIOException cut = new SocketTimeoutException("cut");
    cut.bytesTransferred = 12;
    return Stream.of(
        new URISyntaxException("a b", "Illegal character", 1),
        new SQLException("no such table", "42S02", 1146),
        new SQLTimeoutException("slow", "HYT00", 7),
        new BatchUpdateException("partly", "23000", 3, new long[] {1, 1L << 40}, null),
        new Duplicate("email"),
        new ParseException("bad date", 4),
        new DateTimeParseException("bad time", "25:00", 1),
        new PatternSyntaxException("Unclosed group", "(a", 2),
        new InvalidPathException("a:b", "Illegal char", 1),
        new NoSuchFileException("/a"),
        new AccessDeniedException("/a", "/b", "locked"),
        new MalformedInputException(3),
        new java.nio.charset.UnmappableCharacterException(2),
        new java.net.HttpRetryException("again", 307, "/there"),
        new java.nio.file.attribute.UserPrincipalNotFoundException("root"),
        new MissingResourceException("no key", "Bundle", "title"),
        cut);
  }

  @ParameterizedTest
  @MethodSource("ofTheJdk")
  void theJdksExceptionsKeepWhatTheirGettersSay(Exception sent) throws Exception {
    Exception caught = send(sent);

    for (Method getter : sent.getClass().getMethods()) {
      if (getter.getParameterCount() == 0
          && getter.getName().matches("get.*|responseCode")
          && !getter.getName().equals("getStackTrace")) {
        assertArrayEquals(
            new Object[] {getter.invoke(sent)},
            new Object[] {getter.invoke(caught)},
            getter.getName());
      }
    }
    for (Field field : sent.getClass().getFields()) {
      assertEquals(field.get(sent), field.get(caught));
    }
  }
}
