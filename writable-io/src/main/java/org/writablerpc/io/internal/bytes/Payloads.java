package org.writablerpc.io.internal.bytes;

import java.io.DataInput;
import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;

/**
 * Reads runs of bytes whose length the input itself declares.
 *
 * <p>A declared length is only a claim. Memory is taken when the bytes are known to be there, or
 * in step with their arrival, so that four bytes of input cannot cost a gigabyte.
 */
public final class Payloads {
  /** The bytes that a declared length gets before any data arrives, so a false length costs little. */
  static final int FIRST_STEP = 8192;

  private Payloads() {}

  /** Returns a length or count that was read for {@code what}, unless it is negative. */
  public static int checkLength(int length, String what) throws IOException {
    if (length < 0) {
      throw negative(length, what);
    }
    return length;
  }

  private static IOException negative(int length, String what) {
    return new IOException(what + " declares a negative length: " + length);
  }

  /** Reads {@code length} bytes, not negative, into an array of exactly that size. */
  public static byte[] read(DataInput in, int length) throws IOException {
    return read(in, length, length);
  }

  /** Reads {@code length} bytes into the start of a new array of {@code capacity} bytes. */
  public static byte[] read(DataInput in, int length, int capacity) throws IOException {
    if (in instanceof ByteSource source) {
      int start = source.take(length);
      if (capacity == length) {
        // This way the JVM need not zero the array first.
        return Arrays.copyOfRange(source.array(), start, start + length);
      }
      byte[] bytes = new byte[capacity];
      System.arraycopy(source.array(), start, bytes, 0, length);
      return bytes;
    }
    return readInSteps(in, length, capacity);
  }

  private static byte[] readInSteps(DataInput in, int length, int capacity) throws IOException {
    byte[] bytes = {};
    int filled = 0;
    do {
      int next = nextStep(filled, length, FIRST_STEP);
      bytes = Arrays.copyOf(bytes, next == length ? capacity : next);
      readPart(in, bytes, filled, next, length);
      filled = next;
    } while (filled < length);
    return bytes;
  }

  /** Appends exactly {@code length} bytes to {@code sink}, or nothing if that fails. */
  public static void copy(DataInput in, int length, ByteSink sink) throws IOException {
    checkLength(length, "The value to copy");
    int start = sink.size();
    try {
      for (int filled = 0; filled < length; ) {
        int next = nextStep(filled, length, FIRST_STEP);
        sink.reserve(next - filled);
        readPart(in, sink.array(), start + filled, start + next, length);
        filled = next;
      }
    } catch (IOException e) {
      sink.truncate(start);
      throw e;
    }
  }

  /** How many of {@code declared} items to make room for, once {@code arrived} have come. */
  public static int nextStep(int arrived, int declared, int firstStep) {
    return (int) Math.min(declared, Math.max(firstStep, 2L * arrived));
  }

  /** Discards exactly {@code length} bytes. */
  public static void skip(DataInput in, int length) throws IOException {
    int left = checkLength(length, "The value to skip");
    if (in instanceof ByteSource source) {
      source.take(length);
      return;
    }
    // Read rather than skipped: a file stream reports success for a skip past its end.
    byte[] discard = new byte[Math.min(left, FIRST_STEP)];
    while (left > 0) {
      int count = Math.min(left, discard.length);
      readPart(in, discard, 0, count, length);
      left -= count;
    }
  }

  private static void readPart(DataInput in, byte[] bytes, int from, int to, int declared)
      throws IOException {
    try {
      in.readFully(bytes, from, to - from);
    } catch (EOFException e) {
      EOFException explained =
          new EOFException("Input ends inside a value of " + declared + " bytes");
      explained.initCause(e);
      throw explained;
    }
  }
}
