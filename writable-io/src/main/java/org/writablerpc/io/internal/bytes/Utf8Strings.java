package org.writablerpc.io.internal.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInput;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.MalformedInputException;

/**
 * Strings in standard UTF-8, as Text holds them. An unpaired surrogate is written as {@code ?}, and
 * malformed input reads as U+FFFD.
 */
public final class Utf8Strings {
  private Utf8Strings() {}

  /** Reads a string of {@code length} bytes, not negative, whose prefix has been read. */
  public static String read(DataInput in, int length) throws IOException {
    if (in instanceof ByteSource source) {
      return new String(source.array(), source.take(length), length, UTF_8);
    }
    return new String(Payloads.read(in, length), UTF_8);
  }

  /** The bytes that {@code text} takes. */
  public static long length(String text) {
    long length = 0;
    for (int i = 0; i < text.length(); ) {
      int point = text.codePointAt(i);
      i += Character.charCount(point);
      if (point > Character.MAX_VALUE) {
        length += 4;
      } else {
        length += Character.isSurrogate((char) point) ? 1 : ShortStrings.size((char) point);
      }
    }
    return length;
  }

  /** Refuses over-long forms, surrogates, values past U+10FFFF and a cut-off sequence. */
  public static void validate(byte[] bytes, int start, int length) throws MalformedInputException {
    ByteBuffer input = ByteBuffer.wrap(bytes, start, length);
    if (Latin1.isAscii(bytes, start, length)) {
      return;
    }
    CharsetDecoder decoder = UTF_8.newDecoder();
    CharBuffer discard = CharBuffer.allocate(256);
    CoderResult result;
    do {
      result = decoder.decode(input, discard.clear(), true);
    } while (result.isOverflow());
    if (result.isError()) {
      throw new MalformedInputException(result.length());
    }
  }

  /** The length of the sequence that {@code lead} begins, or 0 for a continuation byte. */
  public static int sequenceLength(byte lead) {
    int ones = Integer.numberOfLeadingZeros(~lead << 24 | 1 << 25);
    return ones < 2 ? 1 - ones : ones;
  }

  /** Consumes one sequence without validating it, or nothing at a continuation byte: then -1. */
  public static int nextCodePoint(ByteBuffer bytes) {
    if (!bytes.hasRemaining()) {
      throw new BufferUnderflowException();
    }
    int count = sequenceLength(bytes.get(bytes.position()));
    if (count == 0) {
      return -1;
    }
    int point = bytes.get() & (0xff >> count);
    for (int i = 1; i < count; i++) {
      point = (point << 6) + (bytes.get() & 0xff) - 0x80;
    }
    return point;
  }
}
