package org.writablerpc.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.sasl.RealmCallback;
import javax.security.sasl.Sasl;
import javax.security.sasl.SaslClient;
import javax.security.sasl.SaslException;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.classes.ClassNames;

/** The client's half of DIGEST-MD5 for one connection. Its steps run one at a time. */
final class TokenProof {
  /** Finds the levels of a challenge that lacks plain "auth". */
  private static final Pattern ONLY_WRAPPED = Pattern.compile("qop=\"(,?auth-(int|conf))++\"");

  private final JobToken token;
  private @Nullable SaslClient sasl;

  TokenProof(JobToken token) {
    this.token = token;
  }

  /** May block, to gather randomness. */
  SaslMessage respondTo(SaslMessage.Auth offer) throws SaslException {
    byte[] challenge = offer.challenge();
    if (!offer.mechanism().equals(SaslMessage.DIGEST) || challenge == null) {
      throw new SaslException("the server takes tokens by %s, and only %s is supported"
          .formatted(ClassNames.quote(offer.mechanism()), SaslMessage.DIGEST));
    }
    if (ONLY_WRAPPED.matcher(new String(challenge, UTF_8)).find()) {
      throw new SaslException(
          "the server's hadoop.rpc.protection demands integrity or privacy, and only authentication is supported");
    }
    sasl = Sasl.createSaslClient(
        new String[] {SaslMessage.DIGEST},
        null,
        offer.protocol(),
        offer.serverId(),
        SaslMessage.PROPERTIES,
        this::answer);
    return new SaslMessage(
        SaslMessage.INITIATE, sasl.evaluateChallenge(challenge), List.of(offer.chosen()));
  }

  /** Whether the server's last word shows that it knows the password too. */
  boolean isMatchedBy(byte @Nullable [] serversProof) {
    try {
      Objects.requireNonNull(sasl)
          .evaluateChallenge(Objects.requireNonNullElse(serversProof, new byte[0]));
      return sasl.isComplete();
    } catch (SaslException e) {
      return false;
    }
  }

  private void answer(Callback[] callbacks) {
    for (Callback callback : callbacks) {
      if (callback instanceof NameCallback name) {
        name.setName(token.saslName());
      } else if (callback instanceof PasswordCallback password) {
        password.setPassword(token.saslPassword());
      } else if (callback instanceof RealmCallback realm) {
        realm.setText(realm.getDefaultText());
      }
    }
  }
}
