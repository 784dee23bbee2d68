package org.writablerpc.spring;

import java.util.regex.Pattern;

/** Checks the values of tokens. */
final class Secrets {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{[\\w.-]+}");

  private Secrets() {}

  /** Boot leaves a placeholder that has no value as it is, and anybody could guess that text. */
  static String resolved(String property, String secret) {
    if (PLACEHOLDER.matcher(secret).find()) {
      throw new IllegalStateException(
          "The property " + property + " has a placeholder for a variable that is not set");
    }
    return secret;
  }
}
