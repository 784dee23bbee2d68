package org.writablerpc.io.internal.classes;

import org.jspecify.annotations.Nullable;
import org.writablerpc.io.Configuration;

/** The settable limits: from the configuration, else the system property, else the default. */
public final class CodecLimits {
  private CodecLimits() {}

  /** The depth limit outside a call, which is at least 1. */
  public static int maxDepth(@Nullable Configuration conf) {
    return (int) Math.max(1, Math.min(Integer.MAX_VALUE, get(conf, Configuration.MAX_DEPTH, 256)));
  }

  static long maxInflatedBytes(@Nullable Configuration conf) {
    return get(conf, Configuration.MAX_INFLATED_BYTES, 64L << 20);
  }

  static long maxEmptyElements(@Nullable Configuration conf) {
    return get(conf, Configuration.MAX_EMPTY_ELEMENTS, 1L << 20);
  }

  private static long get(@Nullable Configuration conf, String key, long defaultValue) {
    long fallback = Long.getLong(key, defaultValue);
    return conf == null ? fallback : conf.getLong(key, fallback);
  }
}
