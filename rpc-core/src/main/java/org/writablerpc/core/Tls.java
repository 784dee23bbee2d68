package org.writablerpc.core;

import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * The TLS settings of a server or a client. Immutable.
 *
 * <p>A client always verifies the server's chain and its host name. The files are read when the
 * server starts or the client is built, and again for each new connection, so that changed
 * certificates need no restart. While they are incomplete or do not match, the old ones stay in use.
 *
 * <p>The JVM's TLS settings, such as {@code jdk.tls.server.protocols} and {@code
 * jdk.tls.disabledAlgorithms}, apply. Nothing older than TLS 1.2 is ever spoken.
 */
public final class Tls {
  private final @Nullable Path chainFile;
  private final @Nullable Path keyFile;
  private final @Nullable Path trustFile;
  private final @Nullable SSLContext context;
  private final boolean requiresClientCertificate;

  private Tls(Builder builder) {
    chainFile = builder.chainFile;
    keyFile = builder.keyFile;
    trustFile = builder.trustFile;
    context = builder.context;
    requiresClientCertificate = builder.requiresClientCertificate;
  }

  /** Starts with no identity, and trust in the JDK's roots. */
  public static Builder builder() {
    return new Builder();
  }

  /** The file with this side's certificate chain. */
  public Optional<Path> chainFile() {
    return Optional.ofNullable(chainFile);
  }

  /** The file with this side's private key. */
  public Optional<Path> keyFile() {
    return Optional.ofNullable(keyFile);
  }

  /** The file with the authorities that this side trusts. */
  public Optional<Path> trustFile() {
    return Optional.ofNullable(trustFile);
  }

  /** The context that was given in place of files. */
  public Optional<SSLContext> context() {
    return Optional.ofNullable(context);
  }

  /** Whether a server refuses clients that have no certificate which it trusts. */
  public boolean requiresClientCertificate() {
    return requiresClientCertificate;
  }

  /** Describes TLS settings. Not thread-safe. */
  public static final class Builder {
    private @Nullable Path chainFile;
    private @Nullable Path keyFile;
    private @Nullable Path trustFile;
    private @Nullable SSLContext context;
    private boolean requiresClientCertificate;

    private Builder() {}

    /**
     * This side's certificate and key. A server needs one; a client only if the server asks.
     *
     * @param chainPem this side's certificate and any intermediate ones
     * @param keyPem its unencrypted key, in PKCS #8 or OpenSSL's RSA or EC form; may be the same file
     */
    public Builder identity(Path chainPem, Path keyPem) {
      chainFile = Objects.requireNonNull(chainPem, "chainPem");
      keyFile = Objects.requireNonNull(keyPem, "keyPem");
      return this;
    }

    /** Trusts the certificates in this file, and no others. The default is the JDK's roots. */
    public Builder trust(Path caPem) {
      trustFile = Objects.requireNonNull(caPem, "caPem");
      return this;
    }

    /** Takes identity, trust, protocols and cipher suites from an initialized context. */
    public Builder context(SSLContext context) {
      this.context = Objects.requireNonNull(context, "context");
      return this;
    }

    /**
     * Makes a server demand a trusted certificate, whose subject becomes the caller's principal. It needs {@link #trust} or {@link #context}, since anyone can get a certificate from the JDK's roots.
     */
    public Builder requireClientCertificate() {
      requiresClientCertificate = true;
      return this;
    }

    /**
     * Makes the settings.
     *
     * @throws IllegalStateException if both a context and files were given
     */
    public Tls build() {
      if (context != null && (chainFile != null || trustFile != null)) {
        throw new IllegalStateException(
            "Give context(...), or identity(...) and trust(...); not both");
      }
      return new Tls(this);
    }
  }
}
