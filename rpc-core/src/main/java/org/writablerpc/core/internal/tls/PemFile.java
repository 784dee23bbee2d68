package org.writablerpc.core.internal.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a PEM file held when it was read. Text around the blocks is ignored. */
record PemFile(Path path, String text) {
  /** Far more than a bundle of all public authorities, yet a wrong path cannot fill the heap. */
  private static final int MAX_BYTES = 4 * 1024 * 1024;

  private static final Pattern BLOCK =
      Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----(.*?)-----END \\1-----", Pattern.DOTALL);

  /** The start of a block, or as much of that as was written before the file's end. */
  private static final Pattern UNFINISHED =
      Pattern.compile("-----BEGIN|(?m:^)-{1,5}[BEGI]{0,4}\\z");

  private record Block(String label, String content) {}

  static PemFile read(Path path) throws IOException {
    byte[] bytes;
    try (InputStream in = Files.newInputStream(path)) {
      bytes = in.readNBytes(MAX_BYTES + 1);
    } catch (IOException e) {
      throw new IOException(path + " cannot be read: " + e, e);
    }
    if (bytes.length > MAX_BYTES) {
      throw new IOException(path + " is over the limit of " + MAX_BYTES + " bytes for a PEM file");
    }
    return new PemFile(path, new String(bytes, ISO_8859_1));
  }

  /** At least one certificate. */
  List<X509Certificate> certificates() throws IOException {
    List<X509Certificate> certificates = new ArrayList<>();
    for (Block block : blocks("CERTIFICATE")) {
      try {
        certificates.add((X509Certificate) CertificateFactory.getInstance("X.509")
            .generateCertificate(new ByteArrayInputStream(decode(block))));
      } catch (GeneralSecurityException e) {
        throw problem("has a damaged certificate: " + e.getMessage());
      }
    }
    return certificates;
  }

  /** The first private key, which only its partner among public keys can make sense of. */
  Function<PublicKey, Optional<PrivateKey>> privateKey() throws IOException {
    Block block = blocks("PRIVATE KEY").get(0);
    if (block.label.startsWith("ENCRYPTED") || block.content.contains(",ENCRYPTED")) {
      throw problem("has an encrypted key; decrypt it with `openssl pkey`, or give an SSLContext");
    }
    byte[] der = decode(block);
    return partner -> PrivateKeys.parse(der, block.label.equals("PRIVATE KEY"), partner);
  }

  /** At least one block whose label ends so. */
  private List<Block> blocks(String kind) throws IOException {
    List<Block> blocks = new ArrayList<>();
    Matcher matcher = BLOCK.matcher(text);
    while (matcher.find()) {
      if (matcher.group(1).endsWith(kind)) {
        blocks.add(new Block(matcher.group(1), matcher.group(2)));
      }
    }
    if (UNFINISHED.matcher(matcher.replaceAll("")).find()) {
      throw problem("ends in the middle of a block");
    }
    if (blocks.isEmpty()) {
      throw problem("has no -----BEGIN " + kind + "----- block; it must be PEM text in ASCII or"
          + " UTF-8, not DER, PKCS #12 or UTF-16");
    }
    return blocks;
  }

  private byte[] decode(Block block) throws IOException {
    try {
      return Base64.getMimeDecoder().decode(block.content);
    } catch (IllegalArgumentException e) {
      throw problem("has a damaged " + block.label + " block");
    }
  }

  IOException problem(String what) {
    return new IOException(path + " " + what);
  }

  /** Leaves out the text, which may be a key. */
  @Override
  public String toString() {
    return path.toString();
  }

  // The equals that JDK 17 makes for a record keeps its class loader from ever being collected.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PemFile that && path.equals(that.path) && text.equals(that.text);
  }

  @Override
  public int hashCode() {
    return Objects.hash(path, text);
  }
}
