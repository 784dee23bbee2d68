package org.writablerpc.hadoop;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.sasl.AuthorizeCallback;
import javax.security.sasl.Sasl;
import javax.security.sasl.SaslException;
import javax.security.sasl.SaslServer;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.call.Failure;
import org.writablerpc.core.internal.transport.Hello;

/** The server's half of DIGEST-MD5 for one connection. Its steps block, and run one at a time. */
final class TokenCheck {
  private static final String SERVER_ID = "default";

  /** A client's proof, and the message with the server's own. */
  record Verdict(Hello.Proof proof, SaslMessage success) {}

  private final JobTokens tokens;
  private @Nullable SaslServer sasl;
  private @Nullable JobToken claimed;
  private @Nullable IOException rejection;

  TokenCheck(JobTokens tokens) {
    this.tokens = tokens;
  }

  SaslMessage.Auth offer() {
    try {
      sasl = Sasl.createSaslServer(
          SaslMessage.DIGEST, "", SERVER_ID, SaslMessage.PROPERTIES, this::answer);
      byte[] challenge = sasl.evaluateResponse(new byte[0]);
      return new SaslMessage.Auth(
          SaslMessage.Auth.TOKEN, SaslMessage.DIGEST, "", SERVER_ID, challenge);
    } catch (SaslException e) {
      throw new UncheckedIOException(e);
    }
  }

  Verdict verify(byte[] response) throws IOException {
    byte[] ownProof;
    try {
      ownProof = Objects.requireNonNull(sasl).evaluateResponse(response);
    } catch (SaslException e) {
      throw rejection != null ? rejection : e;
    }
    JobToken token = Objects.requireNonNull(claimed);
    Hello.Proof proof = new Hello.Proof(tokens.holderOf(token), () -> tokens.check(token));
    return new Verdict(proof, new SaslMessage(SaslMessage.SUCCESS, ownProof, List.of()));
  }

  /** The client is told the exception's class, as a Hadoop server would. */
  static Failure refusal(IOException e) {
    RemoteError error = new RemoteError(
        e.getClass().getName(), String.valueOf(e.getMessage()), RemoteError.UNAUTHORIZED);
    String reason = "the server does not accept the token: " + error.text;
    return new Failure(error.interpret(true, false).status(), false, reason, error);
  }

  private void answer(Callback[] callbacks) throws IOException {
    for (Callback callback : callbacks) {
      if (callback instanceof NameCallback name) {
        claimed = lookUp(name.getDefaultName());
      } else if (callback instanceof PasswordCallback password) {
        password.setPassword(Objects.requireNonNull(claimed).saslPassword());
      } else if (callback instanceof AuthorizeCallback as) {
        as.setAuthorized(as.getAuthenticationID().equals(as.getAuthorizationID()));
      }
    }
  }

  private JobToken lookUp(String saslName) throws IOException {
    byte[] identifier;
    try {
      identifier = Base64.getDecoder().decode(saslName);
    } catch (IllegalArgumentException e) {
      throw new SaslException("the user name is not the Base64 of a token's identifier", e);
    }
    try {
      return tokens.lookUp(identifier);
    } catch (IOException e) {
      rejection = e; // The JDK hides it in an exception of its own.
      throw e;
    }
  }
}
