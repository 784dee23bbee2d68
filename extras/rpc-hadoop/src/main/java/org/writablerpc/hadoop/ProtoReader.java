package org.writablerpc.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.ProtocolException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.transport.Payload;

/** Steps through the fields of one protobuf message. */
final class ProtoReader {
  static final int VARINT = 0;
  static final int DELIMITED = 2;
  private static final int FIXED_64 = 1;
  private static final int FIXED_32 = 5;

  private final byte[] bytes;
  private final int end;
  private int position;
  private int field;
  private long number;

  /** Where the bytes of the present field begin. They end at the position. */
  private int start;

  ProtoReader(byte[] bytes, int position, int end) {
    this.bytes = bytes;
    this.position = position;
    this.end = end;
  }

  /** The message that stands at an offset of a payload, after its length. */
  static ProtoReader delimited(Payload payload, int offset) throws ProtocolException {
    ProtoReader in = new ProtoReader(payload.bytes(), offset, payload.length());
    in.take(in.varint());
    return in.message();
  }

  int end() {
    return end;
  }

  /** Moves to the next field, if there is one. */
  boolean next() throws ProtocolException {
    if (position == end) {
      return false;
    }
    int tag = (int) varint();
    field = tag >>> 3;
    number = 0;
    switch (tag & 7) {
      case VARINT -> {
        number = varint();
        start = position;
      }
      case DELIMITED -> take(varint());
      case FIXED_64 -> take(Long.BYTES);
      case FIXED_32 -> take(Integer.BYTES);
      default -> throw new ProtocolException("a header has a field of type " + (tag & 7));
    }
    return true;
  }

  int field() {
    return field;
  }

  int number() {
    return (int) number;
  }

  String text() {
    return new String(bytes, start, position - start, UTF_8);
  }

  byte[] bytes() {
    return Arrays.copyOfRange(bytes, start, position);
  }

  ProtoReader message() {
    return new ProtoReader(bytes, start, position);
  }

  /** Goes through the rest of the message for one field's text. */
  @Nullable
  String findText(int wanted) throws ProtocolException {
    while (next()) {
      if (field == wanted) {
        return text();
      }
    }
    return null;
  }

  long varint() throws ProtocolException {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE && position < end; shift += 7) {
      byte next = bytes[position++];
      value |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return value;
      }
    }
    throw new ProtocolException("a header ends inside a number");
  }

  private void take(long length) throws ProtocolException {
    if (length < 0 || length > end - position) {
      throw new ProtocolException("a header declares %d bytes, where there is room for %d"
          .formatted(length, end - position));
    }
    start = position;
    position += (int) length;
  }
}
