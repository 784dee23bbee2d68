package org.writablerpc.core.internal.tls;

import java.security.Security;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How many bytes the JDK lets one key of TLS 1.3 protect. */
final class KeyLimit {
  static final String PROPERTY = "jdk.tls.keyLimits";
  static final long JDK_DEFAULT = 1L << 37;

  private static final Pattern ENTRY =
      Pattern.compile("(?i)KeyUpdate (?:2\\^(\\d{1,2})|(\\d{1,18}))\\b");

  private KeyLimit() {}

  /** The lowest limit of any cipher, and no more than the default. */
  static long bytes() {
    long lowest = JDK_DEFAULT;
    Matcher entry = ENTRY.matcher(Objects.requireNonNullElse(Security.getProperty(PROPERTY), ""));
    while (entry.find()) {
      long limit = entry.group(1) != null
          ? (long) Math.pow(2, Integer.parseInt(entry.group(1)))
          : Long.parseLong(entry.group(2));
      lowest = limit > 0 ? Math.min(lowest, limit) : lowest;
    }
    return lowest;
  }
}
