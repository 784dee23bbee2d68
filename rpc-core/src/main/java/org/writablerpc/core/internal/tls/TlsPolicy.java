package org.writablerpc.core.internal.tls;

import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * The protocols and cipher suites that one side may use. Immutable.
 *
 * <p>Netty replaces an engine's lists with its own unless it is given others. These are read from
 * an engine of the JDK, so that its settings mean here just what they mean elsewhere in the JVM.
 */
final class TlsPolicy {
  static final String TLS_13 = "TLSv1.3";
  static final String TLS_12 = "TLSv1.2";

  /** The JDK's default list also has finite-field exchanges and more CBC, which no peer needs. */
  private static final String DEFAULT_SUITES =
      "TLS_(AES|CHACHA20)_.*|TLS_ECDHE_.*_(GCM|POLY1305)_.*|TLS_ECDHE_RSA_.*_CBC_SHA";

  private static final String FASTEST_SUITE = "TLS_AES_128_GCM_SHA256";

  final List<String> protocols;
  final List<String> suites;

  private TlsPolicy(List<String> protocols, List<String> suites) {
    this.protocols = protocols;
    this.suites = suites;
  }

  /**
   * Reads what the JVM's settings allow, or what the user's own context does.
   *
   * @throws IllegalStateException if no handshake could succeed
   */
  static TlsPolicy of(@Nullable SSLContext own, boolean server) {
    SSLParameters jvm = parametersOf(jvmContext(), server);
    SSLParameters allowed = own == null ? jvm : parametersOfOwn(own, server);
    boolean chosen = !System.getProperty(prefix(server) + "cipherSuites", "").isBlank()
        || !Arrays.equals(allowed.getCipherSuites(), jvm.getCipherSuites());
    List<String> suites = new ArrayList<>(List.of(allowed.getCipherSuites()));
    if (!chosen) {
      suites.removeIf(suite -> !suite.matches(DEFAULT_SUITES));
      if (suites.remove(FASTEST_SUITE)) {
        suites.add(0, FASTEST_SUITE);
      }
    }
    List<String> protocols = Arrays.stream(allowed.getProtocols())
        .filter(protocol -> suites.stream().anyMatch(suite -> belongsTo(protocol, suite)))
        .toList();
    if (protocols.isEmpty()) {
      throw new IllegalStateException(
          "Neither TLS 1.3 nor 1.2 is enabled with a cipher suite: the protocols are %1$s and the suites %2$s; see %3$sprotocols, %3$scipherSuites, jdk.tls.disabledAlgorithms%4$s"
              .formatted(
                  List.of(allowed.getProtocols()),
                  suites,
                  prefix(server),
                  own == null ? "" : ", and the SSLContext"));
    }
    return new TlsPolicy(protocols, List.copyOf(suites));
  }

  /** How the names of the system properties for one side begin. */
  static String prefix(boolean server) {
    return server ? "jdk.tls.server." : "jdk.tls.client.";
  }

  /** Only the older suites name a key exchange. Nothing belongs to a protocol before TLS 1.2. */
  static boolean belongsTo(String protocol, String suite) {
    return !suite.endsWith("_SCSV") && protocol.equals(suite.contains("_WITH_") ? TLS_12 : TLS_13);
  }

  private static SSLContext jvmContext() {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      // Null would load the JDK's roots, which are not needed here.
      context.init(new KeyManager[0], new TrustManager[0], null);
      return context;
    } catch (GeneralSecurityException e) {
      Throwable reason = e.getCause() == null ? e : e.getCause();
      throw new IllegalStateException("The JDK's TLS settings are not valid: " + reason, e);
    }
  }

  private static SSLParameters parametersOf(SSLContext context, boolean server) {
    SSLEngine engine = context.createSSLEngine();
    engine.setUseClientMode(!server);
    return new SSLParameters(engine.getEnabledCipherSuites(), engine.getEnabledProtocols());
  }

  /**
   * A context's default parameters are normally just those of a client's engine, and then say
   * nothing about a server. Where they differ, somebody has set them, and they bind either side.
   */
  private static SSLParameters parametersOfOwn(SSLContext context, boolean server) {
    SSLParameters side = parametersOf(context, server);
    SSLParameters client = parametersOf(context, false);
    SSLParameters declared = context.getDefaultSSLParameters();
    return new SSLParameters(
        narrow(side.getCipherSuites(), client.getCipherSuites(), declared.getCipherSuites()),
        narrow(side.getProtocols(), client.getProtocols(), declared.getProtocols()));
  }

  private static String[] narrow(String[] side, String[] client, String @Nullable [] declared) {
    return declared == null || Arrays.equals(declared, client)
        ? side
        : Arrays.stream(declared).filter(List.of(side)::contains).toArray(String[]::new);
  }
}
