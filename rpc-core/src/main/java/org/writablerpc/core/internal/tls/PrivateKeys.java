package org.writablerpc.core.internal.tls;

import java.io.ByteArrayOutputStream;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.interfaces.RSAKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Arrays;
import java.util.Optional;

/** Reads a private key, and proves that it is the partner of a certificate's public key. */
final class PrivateKeys {
  private static final int SEQUENCE = 0x30;
  private static final int OCTET_STRING = 0x04;
  private static final byte[] VERSION_ZERO = {0x02, 0x01, 0x00};

  private PrivateKeys() {}

  /**
   * Returns nothing unless the bytes are the partner's key: in PKCS #8, or else as the bare RSA or
   * EC structure that it would wrap.
   */
  static Optional<PrivateKey> parse(byte[] der, boolean pkcs8, PublicKey partner) {
    byte[] wrapped = pkcs8
        ? der
        : element(SEQUENCE, VERSION_ZERO, algorithmOf(partner), element(OCTET_STRING, der));
    try {
      PrivateKey key = KeyFactory.getInstance(partner.getAlgorithm())
          .generatePrivate(new PKCS8EncodedKeySpec(wrapped));
      return arePartners(key, partner) ? Optional.of(key) : Optional.empty();
    } catch (GeneralSecurityException anotherKind) {
      return Optional.empty();
    }
  }

  private static boolean arePartners(PrivateKey key, PublicKey partner)
      throws GeneralSecurityException {
    if (key instanceof RSAKey mine && partner instanceof RSAKey theirs) {
      return mine.getModulus().equals(theirs.getModulus());
    }
    String algorithm = key.getAlgorithm();
    Signature signature =
        Signature.getInstance(algorithm.equals("EC") ? "SHA256withECDSA" : algorithm);
    signature.initSign(key);
    signature.update(partner.getEncoded());
    byte[] signed = signature.sign();
    signature.initVerify(partner);
    signature.update(partner.getEncoded());
    return signature.verify(signed);
  }

  /** An encoded public key is a sequence that begins with its algorithm and curve. */
  private static byte[] algorithmOf(PublicKey key) {
    byte[] encoded = key.getEncoded();
    int start = 2 + (encoded[1] < 0 ? encoded[1] & 0x7f : 0);
    return Arrays.copyOfRange(encoded, start, start + 2 + (encoded[start + 1] & 0x7f));
  }

  /** A DER element of under 64 KiB. */
  private static byte[] element(int tag, byte[]... parts) {
    int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(tag);
    if (length > 0xff) {
      out.write(0x82);
      out.write(length >> 8);
    } else if (length > 0x7f) {
      out.write(0x81);
    }
    out.write(length);
    Arrays.stream(parts).forEach(out::writeBytes);
    return out.toByteArray();
  }
}
