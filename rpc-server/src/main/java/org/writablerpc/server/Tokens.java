package org.writablerpc.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.Principal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Ready authenticators for {@link RpcServer.Builder#authenticate}. */
public final class Tokens {
  private Tokens() {}

  /**
   * Accepts a fixed set of secrets. The time that it takes says nothing about any of them.
   *
   * @param secretsByName each principal's name, and the secret that proves it
   * @throws IllegalArgumentException if a secret is empty, or two names have the same one
   */
  public static Function<String, Optional<Principal>> fixed(Map<String, String> secretsByName) {
    if (secretsByName.containsValue("")
        || new HashSet<>(secretsByName.values()).size() < secretsByName.size()) {
      throw new IllegalArgumentException("Each name needs a secret of its own that is not empty");
    }
    List<Principal> principals = new ArrayList<>();
    List<byte[]> digests = new ArrayList<>();
    secretsByName.forEach((name, secret) -> {
      principals.add(new Named(name));
      digests.add(digest(secret));
    });
    return token -> {
      // Digests all have one length, and every one is compared.
      byte[] offered = digest(token);
      int found = -1;
      for (int i = 0; i < digests.size(); i++) {
        found = MessageDigest.isEqual(digests.get(i), offered) ? i : found;
      }
      return found < 0 ? Optional.empty() : Optional.of(principals.get(found));
    };
  }

  private static byte[] digest(String text) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JDK has SHA-256", e);
    }
  }

  private record Named(String name) implements Principal {
    @Override
    public String getName() {
      return name;
    }

    // The equals that JDK 17 makes for a record keeps its class loader from ever being collected.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Named that && name.equals(that.name);
    }

    @Override
    public int hashCode() {
      return name.hashCode();
    }

    @Override
    public String toString() {
      return name;
    }
  }
}
