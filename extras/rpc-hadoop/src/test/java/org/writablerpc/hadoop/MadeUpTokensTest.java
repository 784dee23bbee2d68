package org.writablerpc.hadoop;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Named.named;
import static org.writablerpc.hadoop.Allocations.LARGE;
import static org.writablerpc.hadoop.Failures.neverRan;
import static org.writablerpc.hadoop.Script.ints;
import static org.writablerpc.hadoop.Script.map;
import static org.writablerpc.hadoop.Script.strings;
import static org.writablerpc.hadoop.Script.vInt;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.SecretManager;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.security.token.TokenIdentifier;
import org.apache.hadoop.security.token.delegation.web.DelegationTokenIdentifier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.writablerpc.core.Status;

/** A token's identifier is read before anyone is authenticated, so its bytes are a stranger's. */
class MadeUpTokensTest {
  private static final byte[] PASSWORD = {1, 2, 3};
  private static final int MANY = LARGE / Integer.BYTES;
  private static final Script HEADER = ints(Reading.MAGIC, 1_700_000_000, 1_700_604_800);

  @AutoClose
  private final Rig rig = new Rig();

  /** Has the same password for every identifier that can be read. */
  private static final class Manager extends SecretManager<TokenIdentifier> {
    private final Supplier<TokenIdentifier> identifiers;

    Manager(Supplier<TokenIdentifier> identifiers) {
      this.identifiers = identifiers;
    }

    @Override
    protected byte[] createPassword(TokenIdentifier identifier) {
      return PASSWORD;
    }

    @Override
    public byte[] retrievePassword(TokenIdentifier identifier) {
      return PASSWORD;
    }

    @Override
    public TokenIdentifier createIdentifier() {
      return identifiers.get();
    }
  }

  /** Reads its bytes in the way that they name, and has what it read as its user. */
  private static final class Identifier extends TokenIdentifier {
    private Object content;

    @SuppressWarnings("UnusedVariable") // Its type is what an identifier may name.
    private TimeUnit unit;

    @Override
    public Text getKind() {
      return new Text("any");
    }

    @Override
    public UserGroupInformation getUser() {
      return UserGroupInformation.createRemoteUser(Reading.describe(content));
    }

    @Override
    public void write(DataOutput out) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      content = Reading.readChosen(in);
    }
  }

  private InetSocketAddress serve(Pairing pairing, Supplier<TokenIdentifier> identifiers)
      throws IOException {
    return rig.serve(pairing, Depot.class, new SimpleDepot(), new Manager(identifiers));
  }

  private Depot connect(Pairing pairing, InetSocketAddress address, Script identifier)
      throws IOException {
    Token<?> token = new Token<>(identifier.bytes(), PASSWORD, new Text("any"), new Text());
    return rig.connect(pairing, Depot.class, address, token);
  }

  private void assertRefusedCheaply(
      Pairing pairing, InetSocketAddress address, Named<Script> identifier) throws IOException {
    Depot depot = connect(pairing, address, identifier.getPayload());
    Allocations.assertSmall(
        () -> identifier.getName() + ": " + neverRan(Status.UNAUTHENTICATED, depot::nothing));
  }

  private static Stream<Named<Script>> falseLengths() {
    Script rows = ints(1_000).then(ints(30_000).times(1_000));
    Script nested = strings("[J").then(ints(30_000)).times(500);
    return Stream.of(
        named("text", Reading.TEXT.of(vInt(LARGE))),
        named("string", Reading.TEXT_STRING.of(vInt(LARGE))),
        named("string after an int", Reading.INT_STRING.of(ints(LARGE))),
        named("strings", Reading.STRING_ARRAY.of(ints(MANY))),
        named("strings that fail early", Reading.STRING_ARRAY.of(ints(MANY, -2))),
        named("compressed", Reading.GZIP.of(ints(LARGE))),
        named("bytes", Reading.BYTES.of(ints(LARGE))),
        named("token", Reading.TOKEN.of(vInt(LARGE))),
        named("token's password", Reading.TOKEN.of(vInt(0).then(vInt(LARGE)))),
        named("array", Reading.ARRAY.of(ints(MANY))),
        named("row", Reading.TABLE.of(ints(2, 0, MANY))),
        named("rows that add up", Reading.TABLE.of(rows)),
        named("nested arrays that add up", Reading.OBJECT.of(nested)),
        named("array in an object", Reading.OBJECT.of(strings("[I").then(ints(MANY)))),
        named("primitives", Reading.PRIMITIVES.of(strings("int").then(ints(MANY)))),
        named("safe string", Reading.SAFE_STRING.of(vInt(LARGE))),
        named(
            "secret",
            Reading.CREDENTIALS.of(vInt(0).then(vInt(1)).then(vInt(0)).then(vInt(LARGE)))),
        named("own bytes", Reading.OWN_BYTES.of(ints(LARGE))),
        named("own bytes after a VInt", Reading.OWN_VINT_BYTES.of(vInt(LARGE))),
        named("own bytes that may be absent", Reading.OPTIONAL_OWN_BYTES.of(ints(LARGE))),
        named("own bytes after a mark", Reading.OWN_BYTES_IF_MARKED.of(ints(Reading.MAGIC, LARGE))),
        named(
            "length in compressed data",
            Reading.COMPRESSED.of(Reading.TEXT.of(vInt(LARGE)).deflated())),
        named("own array", Reading.OWN_STRINGS.of(ints(MANY))),
        named("own array that fails early", Reading.OWN_STRINGS.of(ints(MANY).then(vInt(-1)))),
        named(
            "own bytes after checks", Reading.CHECKED_THEN_OWN_BYTES.of(HEADER.then(ints(LARGE)))));
  }

  @ParameterizedTest
  @EnumSource(names = {"US_TO_US", "US_TO_US_NATIVELY"})
  void declaredLengthIsNotAllocated(Pairing pairing) throws IOException {
    InetSocketAddress address = serve(pairing, Identifier::new);
    connect(pairing, address, Reading.TEXT.of(new Text("job")::write)).nothing();

    assertAll(falseLengths().map(each -> () -> assertRefusedCheaply(pairing, address, each)));
  }

  @ParameterizedTest
  @EnumSource(names = {"US_TO_US", "US_TO_US_NATIVELY"})
  void identifierDoesNotInflateWithoutBounds(Pairing pairing) throws IOException {
    Script bomb = Reading.GZIP.of(Script.zeros(2).gzipped());

    neverRan(
        Status.UNAUTHENTICATED, connect(pairing, serve(pairing, Identifier::new), bomb)::nothing);
  }

  @ParameterizedTest
  @EnumSource(names = {"US_TO_US", "US_TO_US_NATIVELY"})
  void identifierNamesNoClassOfItsChoice(Pairing pairing) throws IOException {
    InetSocketAddress address = serve(pairing, Identifier::new);

    for (Script identifier : List.of(
        Reading.OBJECT.of(strings(Bait.NAME, Bait.NAME)),
        Reading.MAP.of(map(Bait.NAME, out -> {})))) {
      neverRan(Status.UNAUTHENTICATED, connect(pairing, address, identifier)::nothing);
    }
    assertFalse(Bait.taken.get());
    assertEquals(
        "DAYS",
        connect(pairing, address, Reading.OBJECT.of(Script.object(TimeUnit.DAYS)))
            .caller());
  }

  @ParameterizedTest
  @EnumSource(names = {"US_TO_US", "US_TO_US_NATIVELY"})
  void largeNumbersThatAreNoLengthsArriveUnchanged(Pairing pairing) throws IOException {
    InetSocketAddress address = serve(pairing, Identifier::new);
    Script numbers = ints(LARGE + 1).then(vInt(LARGE + 2)).then(out -> out.writeLong(-1L >>> 1));
    Script checked = HEADER.then(Script.sized(new byte[] {7}));

    assertEquals(
        List.of(LARGE + 1, LARGE + 2, Long.MAX_VALUE).toString(),
        connect(pairing, address, Reading.NUMBERS.of(numbers)).caller());
    assertEquals(
        "[7]",
        connect(pairing, address, Reading.CHECKED_THEN_OWN_BYTES.of(checked)).caller());
    assertEquals(
        Collections.nCopies(40, LARGE).toString(),
        connect(pairing, address, Reading.INTS.of(vInt(40).then(ints(LARGE).times(40))))
            .caller());
  }

  @ParameterizedTest
  @EnumSource(names = {"US_TO_US", "US_TO_US_NATIVELY"})
  void delegationTokenArrivesUnlessItsOwnerHasAFalseLength(Pairing pairing) throws IOException {
    Text kind = new Text("any");
    InetSocketAddress address = serve(pairing, () -> new DelegationTokenIdentifier(kind));
    DelegationTokenIdentifier honest =
        new DelegationTokenIdentifier(kind, new Text("ada"), null, null);
    honest.setIssueDate(1_700_000_000_000L);
    honest.setSequenceNumber(LARGE);
    honest.setMasterKeyId(Integer.MAX_VALUE);

    assertEquals("ada", connect(pairing, address, honest::write).caller());
    neverRan(
        Status.UNAUTHENTICATED, connect(pairing, address, vInt(0).then(vInt(1_000_000)))::nothing);
  }
}
