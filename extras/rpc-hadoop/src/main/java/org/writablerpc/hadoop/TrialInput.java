package org.writablerpc.hadoop;

import java.io.IOException;
import java.util.function.IntUnaryOperator;
import org.writablerpc.io.internal.bytes.BigEndian;
import org.writablerpc.io.internal.bytes.ByteSource;
import org.writablerpc.io.internal.bytes.VarInts;
import org.writablerpc.io.internal.classes.CodecContext;

/**
 * A stream that hands out a harmless stand-in for each large int or VInt, to show what its reader
 * does with the number. It asks the stack about every number, which is too slow for calls. Owned by
 * one thread.
 */
final class TrialInput extends GuardedInput {
  private static final int NEGATIVE_V_INT_OFFSET = 8;

  private final IntUnaryOperator standIn;

  /** Where the next number may begin. Before that, bytes are left as they are. */
  private int next;

  private int endOfFirstStandIn = -1;
  private int lastStandIn = -1;
  private boolean overran;
  private boolean readByStandIn;

  /**
   * Prepares to read a copy of {@code bytes}.
   *
   * @param trusted how many of the first bytes are handed out unchanged
   * @param standIn gives what to hand out for a number, which is no larger and may be the same
   */
  TrialInput(byte[] bytes, int trusted, IntUnaryOperator standIn, GuardedReader reader) {
    super(new ByteSource(bytes.clone(), 0, bytes.length), reader);
    this.standIn = standIn;
    next = trusted;
  }

  /** The index after the first number that was replaced, or -1 if the reader saw the true bytes. */
  int endOfFirstStandIn() {
    return endOfFirstStandIn;
  }

  /** Whether the reader asked for more bytes than there are. */
  boolean overran() {
    return overran;
  }

  /** Whether the reader asked for exactly as many bytes as the last stand-in said. */
  boolean readByStandIn() {
    return readByStandIn;
  }

  @Override
  public int read() throws IOException {
    prepare(1);
    return super.read();
  }

  @Override
  public int read(byte[] target, int start, int length) throws IOException {
    prepare(length);
    return super.read(target, start, length);
  }

  /** Numbers cannot be replaced inside compressed data, so its lengths could not be tried. */
  @Override
  void withholdCompressed(byte[] target) throws IOException {
    throw new IOException("A token's identifier may not hold a CompressedWritable");
  }

  private void prepare(int length) throws IOException {
    int at = source.position();
    if (length > source.remaining()) {
      overran = true;
      readByStandIn |= length == lastStandIn;
    } else if (at >= next && length <= Integer.BYTES && source.remaining() > 0) {
      ReadStack stack = ReadStack.find();
      if (ReadSites.isStartOfVInt(stack)) {
        replaceVInt(source.array(), at);
      } else if (stack.readsInt() && source.remaining() >= Integer.BYTES) {
        replaceInt(source.array(), at, stack);
      }
    }
  }

  private void replaceInt(byte[] bytes, int at, ReadStack stack) throws IOException {
    next = at + Integer.BYTES;
    int number = replace(BigEndian.getInt(bytes, at));
    BigEndian.putInt(bytes, at, number);
    if (ReadSites.isArrayLength(stack)) {
      // Rows and nested arrays are allocated before their elements are read, so small ones add up.
      CodecContext.current().charge((long) Long.BYTES * Math.max(0, number));
    }
  }

  /** The VInt keeps its width, so that nothing after it moves. */
  private void replaceVInt(byte[] bytes, int at) throws IOException {
    next = at + VarInts.sizeFromFirst(bytes[at]);
    long number = next <= bytes.length ? VarInts.getLong(bytes, at) : 0;
    if (number <= Byte.MAX_VALUE || number > Integer.MAX_VALUE) {
      return;
    }
    int magnitude = replace((int) number);
    if (magnitude < 0) {
      bytes[at] = (byte) (bytes[at] - NEGATIVE_V_INT_OFFSET);
      magnitude = ~magnitude;
    }
    for (int i = next - 1; i > at; i--, magnitude >>= Byte.SIZE) {
      bytes[i] = (byte) magnitude;
    }
  }

  private int replace(int number) {
    int replaced = standIn.applyAsInt(number);
    if (replaced != number) {
      lastStandIn = replaced;
      endOfFirstStandIn = endOfFirstStandIn < 0 ? next : endOfFirstStandIn;
    }
    return replaced;
  }
}
