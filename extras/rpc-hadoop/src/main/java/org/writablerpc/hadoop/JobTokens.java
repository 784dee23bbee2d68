package org.writablerpc.hadoop;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.Principal;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.SecretManager;
import org.apache.hadoop.security.token.SecretManager.InvalidToken;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.security.token.TokenIdentifier;

/**
 * Hadoop's tokens, as one {@code SecretManager} issues them. Thread-safe.
 *
 * <p>A server takes them on Hadoop's wire with {@link HadoopIpc#withTokens}, and on the native one
 * if this is also passed to {@code authenticate}. A caller's principal has the name of its token's
 * user. The manager may block, and is asked again every few seconds while a connection is in use.
 */
public final class JobTokens implements Function<String, Optional<Principal>> {
  private final SecretManager<?> secrets;
  private final IdentifierReader identifiers = new IdentifierReader();

  /** Accepts the tokens for which this manager has the password. */
  public JobTokens(SecretManager<?> secrets) {
    this.secrets = Objects.requireNonNull(secrets, "secrets");
  }

  /**
   * What a client passes to its builder's {@code token}. On Hadoop's wire the password is proved
   * and never sent; on the native wire it is sent like any token.
   */
  public static Supplier<String> present(Token<?> token) {
    try {
      String text = token.encodeToUrlString();
      return () -> text;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Gives the holder of a token that came on the native wire, or nothing to refuse it. */
  @Override
  public Optional<Principal> apply(String text) {
    JobToken token = JobToken.parse(text);
    try {
      return token == null ? Optional.empty() : check(token);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Throws if the manager cannot say now. */
  Optional<Principal> check(JobToken token) throws IOException {
    try {
      boolean genuine = MessageDigest.isEqual(token.password, lookUp(token.identifier).password);
      return genuine ? Optional.of(holderOf(token)) : Optional.empty();
    } catch (InvalidToken e) {
      return Optional.empty();
    }
  }

  /** The genuine token of an identifier. */
  JobToken lookUp(byte[] identifier) throws IOException {
    return new JobToken(identifier, passwordOf(identifier, secrets));
  }

  Principal holderOf(JobToken token) throws InvalidToken {
    UserGroupInformation user = parse(token.identifier, secrets).getUser();
    if (user == null) {
      throw new InvalidToken("the token names no user");
    }
    return new Holder(user.getUserName());
  }

  private <T extends TokenIdentifier> byte[] passwordOf(byte[] identifier, SecretManager<T> manager)
      throws IOException {
    return manager.retriableRetrievePassword(parse(identifier, manager));
  }

  private <T extends TokenIdentifier> T parse(byte[] bytes, SecretManager<T> manager)
      throws InvalidToken {
    return identifiers.read(bytes, manager::createIdentifier);
  }

  private record Holder(String name) implements Principal {
    @Override
    public String getName() {
      return name;
    }

    @Override
    public String toString() {
      return name;
    }
  }
}
