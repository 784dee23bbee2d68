package org.writablerpc.core.internal.memory;

import java.time.Duration;
import org.writablerpc.io.Configuration;

/** The limits that both sides have, with their defaults. A builder fills one in and copies it. */
public final class Limits {
  /** Any longer time counts as this, about 73 years, so that sums of times cannot overflow. */
  public static final long FOREVER_NANOS = Long.MAX_VALUE / 4;

  /** No limit on frames is lower, so any failure can be reported. */
  public static final int MIN_FRAME_BYTES = 1024;

  /** A lower bound would leave no room for the first window of a stream beside its call. */
  private static final int MIN_HELD_BYTES = 64 * 1024;

  /** Deeper than real values go, and shallow enough for a thread with the default stack. */
  private static final int DEFAULT_DEPTH = 256;

  /** A frame is held twice over while it is decoded, and one connection never gets everything. */
  private static final int FRAMES_PER_BOUND = 4;

  private int maxFrameBytes = 64 * 1024 * 1024;
  private int maxDepth;
  private long maxHeldBytes = Runtime.getRuntime().maxMemory() / 4;
  private long handshakeNanos = Duration.ofSeconds(10).toNanos();
  private long deadPeerNanos = Duration.ofSeconds(20).toNanos();

  public Limits() {}

  public Limits(Limits other) {
    maxFrameBytes = other.maxFrameBytes;
    maxDepth = other.maxDepth;
    maxHeldBytes = other.maxHeldBytes;
    handshakeNanos = other.handshakeNanos;
    deadPeerNanos = other.deadPeerNanos;
  }

  /** The largest frame: the one set, or less if that could never fit the bytes held. */
  public int maxFrameBytes() {
    return (int) Math.min(maxFrameBytes, maxHeldBytes / FRAMES_PER_BOUND);
  }

  public void maxFrameBytes(int bytes) {
    maxFrameBytes = (int) atLeast(MIN_FRAME_BYTES, bytes, "maxFrameBytes");
  }

  /** The depth set here, else the configuration's. */
  public int maxDepth(Configuration conf) {
    return maxDepth > 0 ? maxDepth : conf.getInt(Configuration.MAX_DEPTH, DEFAULT_DEPTH);
  }

  public void maxDepth(int depth) {
    maxDepth = (int) atLeast(1, depth, "maxDepth");
  }

  public long maxHeldBytes() {
    return maxHeldBytes;
  }

  public void maxHeldBytes(long bytes) {
    maxHeldBytes = atLeast(MIN_HELD_BYTES, bytes, "maxHeldBytes");
  }

  public long handshakeNanos() {
    return handshakeNanos;
  }

  public void handshakeTimeout(Duration timeout) {
    handshakeNanos = positiveNanos(timeout, "handshakeTimeout");
  }

  public long deadPeerNanos() {
    return deadPeerNanos;
  }

  public void deadPeerTimeout(Duration timeout) {
    deadPeerNanos = positiveNanos(timeout, "deadPeerTimeout");
  }

  /** Checks a setter's number. */
  public static long atLeast(long least, long value, String name) {
    if (value < least) {
      throw new IllegalArgumentException(name + " is " + value + " but must be at least " + least);
    }
    return value;
  }

  /** Checks a setter's time, which must be more than zero. */
  public static long positiveNanos(Duration time, String name) {
    if (time.isZero()) {
      throw new IllegalArgumentException(name + " is zero but must be more");
    }
    return nanos(time, name);
  }

  /** Checks a setter's time, which may be zero. */
  public static long nanos(Duration time, String name) {
    if (time.isNegative()) {
      throw new IllegalArgumentException(name + " is " + time + " but must not be negative");
    }
    return time.compareTo(Duration.ofNanos(FOREVER_NANOS)) < 0 ? time.toNanos() : FOREVER_NANOS;
  }
}
