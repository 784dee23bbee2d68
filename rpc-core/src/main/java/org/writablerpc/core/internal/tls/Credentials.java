package org.writablerpc.core.internal.tls;

import java.io.IOException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A private key, and a chain that leads from its certificate towards an authority. */
final class Credentials {
  final PrivateKey key;
  final List<X509Certificate> chain;

  private Credentials(PrivateKey key, List<X509Certificate> chain) {
    this.key = key;
    this.chain = chain;
  }

  /** Files that were joined by hand have certificates in any order, and some of them twice. */
  static Credentials read(PemFile chainFile, PemFile keyFile) throws IOException {
    List<X509Certificate> certificates = chainFile.certificates();
    Function<PublicKey, Optional<PrivateKey>> keyFor = keyFile.privateKey();
    for (X509Certificate certificate : certificates) {
      Optional<PrivateKey> key = keyFor.apply(certificate.getPublicKey());
      if (key.isPresent()) {
        return new Credentials(key.get(), chainFrom(certificate, certificates));
      }
    }
    throw keyFile.problem("does not hold the key of any certificate in " + chainFile);
  }

  private static List<X509Certificate> chainFrom(X509Certificate own, List<X509Certificate> all) {
    List<X509Certificate> chain = new ArrayList<>();
    for (Optional<X509Certificate> next = Optional.of(own); next.isPresent(); ) {
      X509Certificate last = next.get();
      chain.add(last);
      next = all.stream()
          .filter(each -> !chain.contains(each) && issued(each, last))
          .findFirst();
    }
    return chain;
  }

  /**
   * Whether the chain stops short of an intermediate certificate that the earlier one had. A file
   * that is written up to the end of a block shows no other sign of being incomplete.
   */
  boolean lacksIntermediateOf(Credentials earlier) {
    X509Certificate last = chain.get(chain.size() - 1);
    return !issued(last, last)
        && earlier.chain.stream()
            .skip(1)
            .anyMatch(each -> issued(each, last) && !issued(each, each));
  }

  private static boolean issued(X509Certificate issuer, X509Certificate certificate) {
    return issuer.getSubjectX500Principal().equals(certificate.getIssuerX500Principal());
  }
}
