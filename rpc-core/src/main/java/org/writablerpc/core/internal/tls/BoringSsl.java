package org.writablerpc.core.internal.tls;

import io.netty.handler.ssl.OpenSsl;
import java.security.Security;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Knows which of the JDK's TLS settings hold on BoringSSL too. A setting that is not known here
 * counts as one that does not, so a later JDK's new setting costs speed and never safety.
 *
 * <p>Certificates are checked by the JDK's trust manager on either, so its settings always hold.
 */
final class BoringSsl {
  private static final List<String> PREFIXES =
      List.of("jdk.tls.", "jsse.", "com.sun.net.ssl.", "sun.security.ssl.");

  /** The policy has the protocols, and BoringSSL has neither DHE nor renegotiation to restrict. */
  private static final Set<String> HONOURED_PROPERTIES = Set.of(
      "com.sun.net.ssl.checkRevocation",
      "jdk.tls.server.protocols",
      "jdk.tls.client.protocols",
      "jdk.tls.ephemeralDHKeySize",
      "jdk.tls.rejectClientInitiatedRenegotiation");

  /** Netty passes these on. If it is given none that BoringSSL has, it uses its defaults. */
  private static final Set<String> GROUPS =
      Set.of("x25519", "secp256r1", "secp384r1", "secp521r1", "X25519MLKEM768");

  /** BoringSSL offers all of these whenever it speaks TLS 1.3. */
  private static final List<String> FIXED_SUITES =
      List.of("TLS_AES_128_GCM_SHA256", "TLS_AES_256_GCM_SHA384", "TLS_CHACHA20_POLY1305_SHA256");

  /** The disabled algorithms that the policy's lists express, or that BoringSSL does not have. */
  private static final Pattern HONOURED_ALGORITHMS = Pattern.compile(
      "|(SSL|D?TLS)[v_].*|(RC4|DES|3DES|AES|CHACHA20|MD2|MD5|DSA|DHE?|DiffieHellman)([_ ].*|with.*)?"
          + "|anon|NULL|ECDH",
      Pattern.CASE_INSENSITIVE);

  /**
   * Every current JDK disables these, so they cannot rule BoringSSL out. It accepts such a signature
   * only in TLS 1.2, from a peer that chooses it over all others.
   */
  private static final Pattern SHA1_SIGNATURES =
      Pattern.compile("\\w+_sha1 usage HandshakeSignature");

  private static final Pattern SMALL_CURVES = Pattern.compile("EC keySize < (\\d{1,4})");
  private static final int SMALLEST_CURVE_BITS = 256;

  private BoringSsl() {}

  /** Names a setting that BoringSSL would not honour on that side, if there is one. */
  static Optional<String> obstacle(TlsPolicy policy, boolean server) {
    String otherSide = TlsPolicy.prefix(!server);
    return System.getProperties().stringPropertyNames().stream()
        .filter(name -> PREFIXES.stream().anyMatch(name::startsWith) && !name.startsWith(otherSide))
        .filter(name -> !honoursProperty(name))
        .sorted()
        .findFirst()
        .or(() -> entries(Security.getProperty("jdk.tls.disabledAlgorithms"))
            .filter(entry -> !honoursDisabled(entry))
            .findFirst()
            .map(entry -> "\"" + entry + "\" in jdk.tls.disabledAlgorithms"))
        .or(() -> canOffer(policy)
            ? Optional.empty()
            : Optional.of("the cipher suites in jdk.tls.disabledAlgorithms"))
        .or(() -> KeyLimit.bytes() < KeyLimit.JDK_DEFAULT
            ? Optional.of(KeyLimit.PROPERTY)
            : Optional.empty());
  }

  /** Those of the policy's suites that BoringSSL has. */
  static List<String> suites(TlsPolicy policy) {
    return policy.suites.stream()
        .filter(suite -> FIXED_SUITES.contains(suite)
            ? policy.protocols.contains(TlsPolicy.TLS_13)
            : OpenSsl.isCipherSuiteAvailable(suite))
        .toList();
  }

  private static boolean canOffer(TlsPolicy policy) {
    List<String> suites = suites(policy);
    return policy.protocols.stream()
        .allMatch(protocol -> protocol.equals(TlsPolicy.TLS_13)
            ? suites.containsAll(FIXED_SUITES)
            : suites.stream().anyMatch(suite -> TlsPolicy.belongsTo(protocol, suite)));
  }

  private static boolean honoursProperty(String name) {
    String value = System.getProperty(name, "");
    return name.equals("jdk.tls.namedGroups")
        ? Stream.of(value.split(",")).allMatch(GROUPS::contains)
        : HONOURED_PROPERTIES.contains(name);
  }

  private static boolean honoursDisabled(String entry) {
    Matcher curves = SMALL_CURVES.matcher(entry);
    return curves.matches()
        ? Integer.parseInt(curves.group(1)) <= SMALLEST_CURVE_BITS
        : HONOURED_ALGORITHMS.matcher(entry).matches()
            || SHA1_SIGNATURES.matcher(entry).matches();
  }

  private static Stream<String> entries(@Nullable String list) {
    return Stream.of(Objects.requireNonNullElse(list, "").split(",")).map(String::strip);
  }
}
