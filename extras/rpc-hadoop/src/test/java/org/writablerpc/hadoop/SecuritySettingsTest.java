package org.writablerpc.hadoop;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.writablerpc.client.RPC;
import org.writablerpc.client.RpcClient;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.core.Tls;
import org.writablerpc.core.spi.Wire;
import org.writablerpc.server.RpcServer;
import org.writablerpc.server.Tokens;

/** No security setting of a {@link HadoopConfiguration} is quietly dropped. */
class SecuritySettingsTest {
  @AutoClose
  final Rig rig = new Rig();

  private static final InetSocketAddress NOBODY =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 1);

  private HadoopConfiguration with(String... settings) {
    for (String setting : settings) {
      rig.conf.set(setting.split("=", 2)[0], setting.split("=", 2)[1]);
    }
    return new HadoopConfiguration(rig.conf);
  }

  private static RpcServer.Builder server(HadoopConfiguration conf) {
    return RpcServer.builder().configuration(conf).register(Runnable.class, () -> {});
  }

  private static void assertRefuses(Executable start, String setting) {
    String message = assertThrows(IllegalStateException.class, start).getMessage();
    assertTrue(message.contains(setting.split("=", 2)[0]), message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "hadoop.security.authentication=kerberos",
        "hadoop.security.authentication= KERBEROS\n",
        "hadoop.security.authentication=token",
        "hadoop.security.authentication=kerebros",
        "hadoop.rpc.protection=privacy",
        "hadoop.rpc.protection=integrity, PRIVACY",
        "hadoop.security.saslproperties.resolver.class=org.apache.hadoop.security.WhitelistBasedResolver"
      })
  void neitherSideStartsWithoutWhatASettingAsksFor(String setting) {
    HadoopConfiguration conf = with(setting);

    for (Wire wire : List.of(Wire.standard(), new HadoopIpc())) {
      assertRefuses(() -> rig.start(server(conf).wire(wire)), setting);
      assertRefuses(
          () ->
              rig.build(RpcClient.builder().address(NOBODY).configuration(conf).wire(wire)),
          setting);
    }
    assertRefuses(() -> RPC.getProxy(Runnable.class, 1, NOBODY, conf), setting);
  }

  @Test
  void serviceAclsNeedAnAuthorizerOnTheServer() throws IOException {
    HadoopConfiguration conf = with("hadoop.security.authorization=true");
    RpcServer.Builder server = server(conf).authenticate(Tokens.fixed(Map.of("ada", "secret")));
    assertRefuses(() -> rig.start(server), "hadoop.security.authorization");

    RpcServer started = rig.start(server.authorize((who, method) -> false));

    RpcClient client = rig.build(
        RpcClient.builder().address(started.address()).configuration(conf).token(() -> "secret"));
    assertEquals(
        Status.PERMISSION_DENIED,
        assertThrows(RpcException.class, client.proxy(Runnable.class)::run).status());
  }

  @Test
  void settingsThatAskForNothingAreHonouredAsTheyAre() throws IOException {
    HadoopConfiguration conf = with(
        "hadoop.security.authentication=Simple",
        "hadoop.rpc.protection=privacy,authentication",
        "hadoop.security.authorization=false");

    RpcClient client = rig.build(
        RpcClient.builder().address(rig.start(server(conf)).address()).configuration(conf));

    assertDoesNotThrow(client.proxy(Runnable.class)::run);
  }

  @Test
  void certificatesSatisfyKerberosAndTlsSatisfiesPrivacy(@TempDir Path folder) throws Exception {
    HadoopConfiguration conf =
        with("hadoop.security.authentication=kerberos", "hadoop.rpc.protection=privacy");
    X509Bundle own = new CertificateBuilder()
        .subject("CN=node")
        .addSanDnsName("localhost")
        .addSanIpAddress("127.0.0.1")
        .setIsCertificateAuthority(true)
        .buildSelfSigned();
    Path chain = Files.writeString(folder.resolve("chain.pem"), own.getCertificatePEM());
    Path key = Files.writeString(folder.resolve("key.pem"), own.getPrivateKeyPEM());
    Tls.Builder tls = Tls.builder().identity(chain, key).trust(chain);
    assertRefuses(() -> rig.start(server(conf).tls(tls.build())), "hadoop.security.authentication");

    RpcServer server = rig.start(
        server(conf).wire(new HadoopIpc()).tls(tls.requireClientCertificate().build()));

    for (Wire wire : List.of(Wire.standard(), new HadoopIpc())) {
      RpcClient client = rig.build(RpcClient.builder()
          .address(server.address())
          .configuration(conf)
          .wire(wire)
          .tls(tls.build()));
      assertDoesNotThrow(client.proxy(Runnable.class)::run);
    }
  }

  @Test
  void tokensSatisfyKerberosAndAClientThenFallsBackOnlyIfItMay() throws IOException {
    Secrets secrets = new Secrets();
    Supplier<String> token = JobTokens.present(secrets.issue("job_1"));
    RpcServer open = rig.start(server(with()).wire(new HadoopIpc()));
    HadoopConfiguration conf = with("hadoop.security.authentication=kerberos");
    RpcServer guarded =
        rig.start(server(conf).wire(new HadoopIpc().withTokens(new JobTokens(secrets))));
    RpcClient.Builder client =
        RpcClient.builder().configuration(conf).wire(new HadoopIpc()).token(token);

    assertDoesNotThrow(rig.build(client.address(guarded.address())).proxy(Runnable.class)::run);
    RpcException refusal = assertThrows(
        RpcException.class, rig.build(client.address(open.address())).proxy(Runnable.class)::run);
    assertEquals(
        List.of(Status.UNAUTHENTICATED, false), List.of(refusal.status(), refusal.mayHaveRun()));

    client.configuration(with("ipc.client.fallback-to-simple-auth-allowed=true"));
    assertDoesNotThrow(rig.build(client).proxy(Runnable.class)::run);
  }
}
