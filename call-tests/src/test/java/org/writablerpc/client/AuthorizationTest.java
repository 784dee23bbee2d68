package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.writablerpc.client.Vault.assertRefused;
import static org.writablerpc.client.Vault.caller;
import static org.writablerpc.core.Status.NO_SUCH_PROTOCOL;
import static org.writablerpc.core.Status.PERMISSION_DENIED;
import static org.writablerpc.core.Status.UNAUTHENTICATED;
import static org.writablerpc.testing.Failures.assertMentions;
import static org.writablerpc.testing.Failures.neverRan;
import static org.writablerpc.testing.Pki.issue;

import java.lang.reflect.Method;
import java.nio.file.Path;
import java.security.Principal;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.writablerpc.client.Vault.Probe;
import org.writablerpc.core.Status;
import org.writablerpc.core.Tls;
import org.writablerpc.server.RpcServer;
import org.writablerpc.server.Tokens;
import org.writablerpc.testing.CapturedLog;
import org.writablerpc.testing.Pki;

class AuthorizationTest {
  /** Not what the server has. */
  public interface Guess {
    void guess();
  }

  /** What only Ada may know of. */
  public interface Console {
    void reboot(String reason);
  }

  @RegisterExtension
  final Rig rig = new Rig();

  private RpcServer serve(BiPredicate<Principal, Method> authorizer) {
    return rig.start(Vault.server()
        .register(Console.class, reason -> {
          throw new IllegalStateException(reason.startsWith("quote") ? reason : "no power");
        })
        .authenticate(
            Tokens.fixed(Map.of("ada", "secret-ada", "bob", "secret-bob", "eve", "secret-eve")))
        .authorize(authorizer));
  }

  /** Ada may do anything, Bob may read, and Eve nothing. */
  private RpcServer serve() {
    return serve((caller, method) -> caller.getName().equals("ada")
        || (caller.getName().equals("bob") && method.getName().equals("read")));
  }

  private RpcClient client(RpcServer server, String name) {
    return rig.build(RpcClient.builder().address(server.address()).token(() -> "secret-" + name));
  }

  @Test
  void eachMethodIsDecidedBeforeItsArgumentsAreDecoded() {
    RpcServer server = serve();
    Vault bob = client(server, "bob").proxy(Vault.class);
    int decoded = Probe.decoded.get();

    neverRan(PERMISSION_DENIED, () -> bob.write(new Probe()), "Vault.write", "does not permit");

    assertEquals(decoded, Probe.decoded.get());
    assertRefused(PERMISSION_DENIED, client(server, "eve"), "does not permit");
    assertEquals("bob", bob.read(new Probe()));
    assertEquals("ada", client(server, "ada").proxy(Vault.class).write(new Probe()));
  }

  @Test
  void anAuthorizerThatThrowsPermitsNothing() {
    RpcServer server = serve((caller, method) -> {
      throw new AssertionError("no policy");
    });

    try (CapturedLog log = new CapturedLog()) {
      assertRefused(PERMISSION_DENIED, client(server, "ada"), "could not decide");
      assertMentions(log.text(), "no policy");
    }
  }

  @Test
  void aCallerIsToldOnlyOfProtocolsThatItMayCall() {
    RpcServer server = serve();

    assertMentions(guess(NO_SUCH_PROTOCOL, client(server, "ada")), "Vault", "Console");
    String toBob = guess(NO_SUCH_PROTOCOL, client(server, "bob"));
    String toOthers = guess(PERMISSION_DENIED, client(server, "eve"))
        + guess(UNAUTHENTICATED, client(server, "mallory"));

    assertMentions(toBob, "Vault");
    assertFalse((toBob + toOthers).contains("Console"), toBob + toOthers);
    assertFalse(toOthers.contains("Vault"), toOthers);
  }

  private static String guess(Status status, RpcClient client) {
    return neverRan(status, client.proxy(Guess.class)::guess).getMessage();
  }

  @Test
  void authorizingWithNoWayToKnowTheCallerIsRefusedAtStart(@TempDir Path folder) {
    Pki pki = new Pki(folder);
    Tls.Builder tls = pki.as(issue(Pki.server()));
    RpcServer.Builder builder =
        Vault.server().authorize((caller, method) -> caller.getName().equals("CN=ada"));

    assertMentions(
        assertThrows(IllegalStateException.class, builder::start).getMessage(),
        "authenticate(...)",
        "requireClientCertificate()");
    assertThrows(IllegalStateException.class, builder.tls(tls.build())::start);

    RpcServer server = rig.start(builder.tls(tls.requireClientCertificate().build()));
    Function<String, RpcClient> as = name -> rig.build(RpcClient.builder()
        .address(server.address())
        .tls(pki.as(issue(Pki.named(name))).build()));
    assertEquals("CN=ada", caller(as.apply("ada")));
    assertRefused(PERMISSION_DENIED, as.apply("eve"));
  }

  @Test
  void neitherTokensNorArgumentsReachTheLogOrAMessage() {
    RpcServer server = serve();
    Console ada = client(server, "ada").proxy(Console.class);

    try (CapturedLog log = new CapturedLog()) {
      StringBuilder said = new StringBuilder().append(server).append(ada);
      for (String name : List.of("ada", "bob", "mallory")) {
        Console console = client(server, name).proxy(Console.class);
        said.append(assertThrows(RuntimeException.class, () -> console.reboot("secret-plan")));
      }
      assertMentions(log.text(), "no power", "does not accept the token");
      assertFalse(said.append(log.text()).toString().contains("secret-"), said.toString());
    }
  }

  @Test
  void aCallersTextCannotForgeALogLine() {
    Console console = client(serve(), "ada").proxy(Console.class);

    try (CapturedLog log = new CapturedLog()) {
      assertThrows(RuntimeException.class, () -> console.reboot("quote\nFORGED\rFORGED\u001b[2J"));
      assertEquals(1, log.linesWith("quote\\nFORGED\\u000dFORGED\\u001b[2J"), log.text());
      assertEquals(1, log.linesWith("FORGED"), log.text());
    }
  }
}
