package org.writablerpc.hadoop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.writablerpc.hadoop.Failures.assertMentions;
import static org.writablerpc.hadoop.Failures.neverRan;

import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import javax.security.sasl.SaslException;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.token.SecretManager.InvalidToken;
import org.apache.hadoop.security.token.Token;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.writablerpc.client.RpcClient;
import org.writablerpc.core.RpcContext;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.core.Tls;
import org.writablerpc.server.RpcServer;
import org.writablerpc.server.Tokens;

/** Who gets in on Hadoop's wire, and as whom. */
class SecurityTest {
  @AutoClose
  private final Rig rig = new Rig();

  private final Secrets secrets = new Secrets();

  private Depot guarded(Pairing pairing, Token<?> token) throws IOException {
    return rig.connect(
        pairing, Depot.class, rig.serve(pairing, Depot.class, new SimpleDepot(), secrets), token);
  }

  /** After a refusal, Hadoop 2's client calls {@code Subject.getSubject}, which JDK 23 gave up. */
  private static void assumeThatTheClientCanReportARefusal(Pairing pairing) {
    assumeTrue(pairing.hasOurClient()
        || !System.getProperty("test.hadoop").startsWith("2.")
        || Runtime.version().feature() < 23);
  }

  private RpcServer.Builder guardedServer() {
    return RpcServer.builder()
        .wire(new HadoopIpc().withTokens(new JobTokens(secrets)))
        .register(Depot.class, new SimpleDepot());
  }

  private static String remoteClass(Executable call) {
    return assertThrows(RemoteException.class, call).getClassName();
  }

  @Test
  void simpleCallerIsTurnedAway() throws IOException {
    assertEquals(
        AccessControlException.class.getName(),
        remoteClass(guarded(Pairing.HADOOP_TO_US, null)::nothing));
  }

  @ParameterizedTest
  @EnumSource(names = {"US_TO_HADOOP", "US_TO_US"})
  void clientWithoutATokenIsToldSo(Pairing pairing) throws IOException {
    assertMentions(
        neverRan(Status.UNAUTHENTICATED, guarded(pairing, null)::nothing), "has no token");
  }

  @ParameterizedTest
  @EnumSource(names = "US_TO_US_NATIVELY", mode = EnumSource.Mode.EXCLUDE)
  void unknownTokenIsAnInvalidToken(Pairing pairing) throws IOException {
    assumeThatTheClientCanReportARefusal(pairing);
    assertEquals(
        InvalidToken.class.getName(),
        remoteClass(guarded(pairing, new Secrets().issue("job_9"))::nothing));
  }

  @ParameterizedTest
  @EnumSource(names = "US_TO_US_NATIVELY", mode = EnumSource.Mode.EXCLUDE)
  void wrongPasswordIsASaslException(Pairing pairing) throws IOException {
    assumeThatTheClientCanReportARefusal(pairing);
    secrets.issue("job_1");

    assertEquals(
        SaslException.class.getName(),
        remoteClass(guarded(pairing, new Secrets().issue("job_1"))::nothing));
  }

  @Test
  void wrongPasswordIsRefusedOnTheNativeWire() throws IOException {
    secrets.issue("job_1");

    neverRan(
        Status.UNAUTHENTICATED,
        guarded(Pairing.US_TO_US_NATIVELY, new Secrets().issue("job_1"))::nothing);
  }

  @ParameterizedTest
  @EnumSource(names = "US_TO_US_NATIVELY", mode = EnumSource.Mode.EXCLUDE)
  void tokenIsNoObstacleAtAServerThatWantsNone(Pairing pairing) throws IOException {
    InetSocketAddress address = rig.serve(pairing, Depot.class, new SimpleDepot(), null);

    assertEquals(
        Rig.USER,
        rig.connect(pairing, Depot.class, address, secrets.issue("job_1")).caller());
  }

  @Test
  void hadoopServerThatOffersBothTakesEither() throws IOException {
    InetSocketAddress address = rig.startHadoops(Depot.class, new SimpleDepot(), secrets, "simple");

    assertEquals(
        Rig.USER, rig.connect(Pairing.US_TO_HADOOP, Depot.class, address, null).caller());
    assertEquals(
        "job_1",
        rig.connect(Pairing.US_TO_HADOOP, Depot.class, address, secrets.issue("job_1"))
            .caller());
  }

  @Test
  void tokensOnHadoopsWireCloseTheNativeOneToStrangers() throws IOException {
    InetSocketAddress address = rig.start(guardedServer()).address();

    neverRan(
        Status.UNAUTHENTICATED,
        rig.connect(Pairing.US_TO_US_NATIVELY, Depot.class, address, null)::nothing);
  }

  @Test
  void authenticatorClosesHadoopsWireToStrangers() throws IOException {
    InetSocketAddress address = rig.start(RpcServer.builder()
            .wire(new HadoopIpc())
            .authenticate(Tokens.fixed(Map.of("alice", "secret")))
            .register(Depot.class, new SimpleDepot()))
        .address();

    assertEquals(
        AccessControlException.class.getName(),
        remoteClass(rig.connect(Pairing.HADOOP_TO_US, Depot.class, address, null)::nothing));
    neverRan(
        Status.UNAUTHENTICATED, rig.connect(Pairing.US_TO_US, Depot.class, address, null)::nothing);
  }

  @Test
  void claimedNameIsNoPrincipal() throws IOException {
    Depot service = new SimpleDepot() {
      @Override
      public String caller() {
        return RpcContext.current().principal().toString();
      }
    };
    InetSocketAddress address = rig.serve(Pairing.HADOOP_TO_US, Depot.class, service, null);

    assertEquals(
        "Optional.empty",
        rig.connect(Pairing.HADOOP_TO_US, Depot.class, address, null).caller());
  }

  /** Counts how often it is read. */
  public static final class Watched implements Depot.Parcel {
    static final AtomicInteger reads = new AtomicInteger();

    @Override
    public void write(DataOutput out) {}

    @Override
    public void readFields(DataInput in) {
      reads.incrementAndGet();
    }
  }

  @Test
  void overloadIsAuthorizedOnItsOwnAndBeforeItIsDecoded() throws IOException {
    InetSocketAddress address = rig.start(guardedServer()
            .authorize((caller, method) ->
                caller.getName().equals("job_1") && method.getReturnType() == Text.class))
        .address();
    Depot depot = rig.connect(Pairing.HADOOP_TO_US, Depot.class, address, secrets.issue("job_1"));

    assertEquals(new Text("a"), depot.echo(new Text("a")));
    assertEquals(
        AccessControlException.class.getName(),
        remoteClass(() -> depot.echo(new Depot.Parcel[] {new Watched()})));
    assertEquals(AccessControlException.class.getName(), remoteClass(depot::nothing));
    assertEquals(0, Watched.reads.get());
  }

  @Test
  void blockedSecretManagerDelaysNoOtherCaller() throws Exception {
    CountDownLatch asked = new CountDownLatch(1);
    CompletableFuture<Void> release = new CompletableFuture<>();
    Secrets slow = new Secrets() {
      @Override
      public byte[] retrievePassword(Identifier identifier) throws InvalidToken {
        if (identifier.getUser().getUserName().equals("slow")) {
          asked.countDown();
          release.join();
        }
        return super.retrievePassword(identifier);
      }
    };
    InetSocketAddress address = rig.serve(Pairing.US_TO_US, Depot.class, new SimpleDepot(), slow);
    Depot stuck = rig.connect(Pairing.US_TO_US, Depot.class, address, slow.issue("slow"));
    FutureTask<String> late = new FutureTask<>(stuck::caller);
    new Thread(late).start();
    asked.await();

    for (int i = 0; i < 4; i++) { // Enough to reach each loop.
      assertEquals(
          "quick",
          rig.connect(Pairing.US_TO_US, Depot.class, address, slow.issue("quick"))
              .caller());
    }
    release.complete(null);
    assertEquals("slow", late.get());
  }

  @Test
  void revokedTokenStopsAConnectionThatIsOpen() throws IOException {
    Depot depot = guarded(Pairing.US_TO_US, secrets.issue("job_1"));
    depot.nothing();
    secrets.revoke("job_1");

    IOException refusal = assertThrows(IOException.class, () -> callForSixSeconds(depot));
    assertEquals(Status.UNAUTHENTICATED, ((RpcException) refusal.getCause()).status());
  }

  @Test
  void hadoopsClientHearsThatItsTokenWasRevoked() throws IOException {
    assumeThatTheClientCanReportARefusal(Pairing.HADOOP_TO_US);
    Depot depot = guarded(Pairing.HADOOP_TO_US, secrets.issue("job_1"));
    depot.nothing();
    secrets.revoke("job_1");

    RemoteException refusal = assertThrows(RemoteException.class, () -> callForSixSeconds(depot));
    assertEquals(AccessControlException.class.getName(), refusal.getClassName());
    assertMentions(refusal, "does not accept the token");
  }

  private static void callForSixSeconds(Depot depot) throws Exception {
    for (int i = 0; i < 120; i++) {
      depot.nothing();
      Thread.sleep(50);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"integrity", "privacy"})
  void higherProtectionIsRefusedAndNotDowngraded(String level) throws IOException {
    // Only Hadoop's side gets the setting, since our server would refuse to start with it.
    InetSocketAddress ours =
        rig.serve(Pairing.HADOOP_TO_US, Depot.class, new SimpleDepot(), secrets);
    rig.conf.set("hadoop.rpc.protection", level);
    Token<?> token = secrets.issue("job_1");

    assertMentions(
        neverRan(Status.UNAUTHENTICATED, guarded(Pairing.US_TO_HADOOP, token)::nothing),
        "hadoop.rpc.protection");
    assumeThatTheClientCanReportARefusal(Pairing.HADOOP_TO_US);
    Depot depot = rig.connect(Pairing.HADOOP_TO_US, Depot.class, ours, token);
    assertMentions(assertThrows(IOException.class, depot::nothing), "No common protection layer");
  }

  @Test
  void bearerTokenIsNotSentOnThisWire() throws IOException {
    InetSocketAddress address = rig.start(guardedServer()).address();
    Depot depot = rig.build(
            RpcClient.builder().address(address).wire(new HadoopIpc()).token(() -> "secret"))
        .proxy(Depot.class);

    assertMentions(neverRan(Status.UNAUTHENTICATED, depot::nothing), "only job tokens");
  }

  @Test
  void wireRunsInsideTls(@TempDir Path folder) throws Exception {
    X509Bundle self = new CertificateBuilder()
        .subject("CN=depot")
        .addSanIpAddress("127.0.0.1")
        .setIsCertificateAuthority(true)
        .buildSelfSigned();
    Path chain = Files.writeString(folder.resolve("chain.pem"), self.getCertificatePEM());
    Path key = Files.writeString(folder.resolve("key.pem"), self.getPrivateKeyPEM());
    InetSocketAddress address = rig.start(
            guardedServer().tls(Tls.builder().identity(chain, key).build()))
        .address();
    RpcClient client = rig.build(RpcClient.builder()
        .address(address)
        .wire(new HadoopIpc())
        .tls(Tls.builder().trust(chain).build())
        .token(JobTokens.present(secrets.issue("job_1"))));

    assertEquals("job_1", client.proxy(Depot.class).caller());
  }
}
