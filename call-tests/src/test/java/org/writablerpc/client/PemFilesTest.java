package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.params.provider.Arguments.arguments;
import static org.writablerpc.client.Vault.caller;
import static org.writablerpc.testing.Failures.assertMentions;
import static org.writablerpc.testing.Pki.issue;

import io.netty.pkitesting.CertificateBuilder.Algorithm;
import io.netty.pkitesting.X509Bundle;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcePEMEncryptorBuilder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.writablerpc.core.Tls;
import org.writablerpc.server.RpcServer;
import org.writablerpc.testing.Pki;

@Tag("tls")
class PemFilesTest {
  private static final X509Bundle ISSUER = Pki.intermediate("Issuer");
  private static final X509Bundle EC = issue(Pki.server(), ISSUER);
  private static final X509Bundle RSA = issue(Pki.server().rsa2048(), ISSUER);
  private static final String CHAIN = EC.getCertificatePEM() + ISSUER.getCertificatePEM();
  private static final String KEY = EC.getPrivateKeyPEM();

  /** What `openssl ecparam -genkey` writes ahead of a P-256 key. */
  private static final String CURVE =
      "-----BEGIN EC PARAMETERS-----\nBggqhkjOPQMBBw==\n-----END EC PARAMETERS-----\n";

  @RegisterExtension
  final Rig rig = new Rig();

  private Pki pki;

  @BeforeEach
  void makePki(@TempDir Path folder) {
    pki = new Pki(folder);
  }

  static Stream<Arguments> usable() throws Exception {
    X509Bundle p384 = issue(Pki.server().algorithm(Algorithm.ecp384), ISSUER);
    String bag = "Bag Attributes\n    friendlyName: Zoë\nsubject=CN = server\n";
    String root = Pki.ROOT.getCertificatePEM();
    return Stream.of(
        arguments("EC in PKCS #8", CHAIN, KEY),
        arguments("EC in SEC 1, after its curve", CHAIN, CURVE + traditional(EC, "EC", null)),
        arguments("P-384 in SEC 1", p384.getCertificatePathPEM(), traditional(p384, "EC", null)),
        arguments("RSA in PKCS #8", RSA.getCertificatePathPEM(), RSA.getPrivateKeyPEM()),
        arguments("RSA in PKCS #1", RSA.getCertificatePathPEM(), traditional(RSA, "RSA", null)),
        arguments("all in one", KEY + CHAIN, KEY + CHAIN),
        arguments("taken from PKCS #12", bag + CHAIN, bag + KEY),
        arguments("saved on Windows", windows(CHAIN), windows(KEY)),
        arguments("indented", CHAIN.indent(4), KEY.indent(4)),
        arguments("on one line", CHAIN.replaceAll("\\R", ""), KEY.replaceAll("\\R", " ")),
        arguments("root first", root + ISSUER.getCertificatePEM() + EC.getCertificatePEM(), KEY),
        arguments("a certificate twice", EC.getCertificatePEM() + CHAIN, KEY));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource
  void usable(String form, String chain, String key) {
    Tls tls = pki.trusting()
        .identity(pki.file(chain), pki.file(key))
        .requireClientCertificate()
        .build();
    RpcServer server = rig.start(Vault.server().tls(tls));

    RpcClient client = rig.build(RpcClient.builder().address(server.address()).tls(tls));
    assertEquals("CN=server", caller(client), form);
  }

  static Stream<Arguments> unusable() throws Exception {
    String otherKey = issue(Pki.server()).getPrivateKeyPEM();
    return Stream.of(
        arguments("does not hold the key", CHAIN, otherKey),
        arguments("does not hold the key", CHAIN, RSA.getPrivateKeyPEM()),
        arguments("does not hold the key", CHAIN, traditional(RSA, "RSA", null)),
        arguments("encrypted key", CHAIN, traditional(EC, "EC", "password")),
        arguments("encrypted key", CHAIN, KEY.replace("PRIVATE", "ENCRYPTED PRIVATE")),
        arguments("no -----BEGIN CERTIFICATE", KEY, CHAIN),
        arguments("no -----BEGIN PRIVATE KEY", CHAIN, ""),
        arguments("middle of a block", CHAIN.substring(0, CHAIN.length() - 40), KEY),
        arguments("damaged", CHAIN.replaceFirst("MII", "AAA"), KEY));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource
  void unusable(String cause, String chain, String key) {
    Path keyFile = pki.file(key);
    Tls tls = Tls.builder().identity(pki.file(chain), keyFile).build();

    IOException failure = assertThrows(IOException.class, Vault.server().tls(tls)::start);
    assertMentions(failure.getMessage(), cause, keyFile.getParent().toString());
  }

  @Test
  void aClientWithAMissingFileIsNotBuilt(@TempDir Path folder) {
    RpcClient.Builder builder = RpcClient.builder()
        .address(rig.start(Vault.server()).address())
        .tls(Tls.builder().trust(folder.resolve("absent.pem")).build());

    assertMentions(
        assertThrows(UncheckedIOException.class, builder::build).getMessage(),
        "absent.pem cannot be read");
  }

  private static String windows(String text) {
    return "\ufeff" + text.replaceAll("\\R", "\r\n");
  }

  /** OpenSSL's older form of a key. */
  private static String traditional(X509Bundle owner, String kind, String password)
      throws IOException {
    StringWriter text = new StringWriter();
    try (JcaPEMWriter writer = new JcaPEMWriter(text)) {
      writer.writeObject(
          owner.getKeyPair().getPrivate(),
          password == null
              ? null
              : new JcePEMEncryptorBuilder("AES-128-CBC")
                  .setProvider(new BouncyCastleProvider())
                  .build(password.toCharArray()));
    }
    assertMentions(text.toString(), "BEGIN " + kind + " PRIVATE KEY");
    return text.toString();
  }
}
