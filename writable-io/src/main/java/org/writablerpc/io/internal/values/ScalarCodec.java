package org.writablerpc.io.internal.values;

import java.io.IOException;
import org.writablerpc.io.internal.bytes.BigEndian;
import org.writablerpc.io.internal.bytes.ByteSink;
import org.writablerpc.io.internal.bytes.ByteSource;
import org.writablerpc.io.internal.compact.Decoder;
import org.writablerpc.io.internal.compact.Encoder;
import org.writablerpc.io.internal.compact.Tags;
import org.writablerpc.io.internal.types.Types;

/** A primitive or its box, which have the same bytes. Each is handled as the bits of a long. */
final class ScalarCodec extends Codec {
  /** The heap that the largest box takes. */
  private static final int BOX_SIZE = 24;

  private final Class<?> box;
  private final int tag;

  ScalarCodec(Class<?> type) {
    super(type);
    box = Types.box(type);
    tag = Tags.ofPrimitive(Types.unbox(type));
  }

  @Override
  void write(Encoder out, Object value) throws IOException {
    if (value.getClass() != box) {
      throw mismatch(value);
    }
    writeBits(tag, out, toBits(value));
  }

  @Override
  Object read(Decoder in, int found) throws IOException {
    if (found != tag) {
      throw in.mismatch(type, found);
    }
    in.context().charge(tag > Tags.BYTE ? BOX_SIZE : 0);
    return fromBits(readBits(tag, in.source()));
  }

  static void writeBits(int tag, Encoder out, long bits) throws IOException {
    ByteSink sink = out.sink();
    int at;
    if (tag == Tags.LONG || tag == Tags.DOUBLE) {
      at = sink.reserve(1 + Long.BYTES);
      BigEndian.putLong(sink.array(), at + 1, bits);
    } else if (tag == Tags.INT || tag == Tags.FLOAT) {
      at = sink.reserve(1 + Integer.BYTES);
      BigEndian.putInt(sink.array(), at + 1, (int) bits);
    } else if (tag == Tags.SHORT || tag == Tags.CHAR) {
      at = sink.reserve(1 + Short.BYTES);
      BigEndian.putShort(sink.array(), at + 1, (int) bits);
    } else {
      at = sink.reserve(2);
      sink.array()[at + 1] = (byte) bits;
    }
    sink.array()[at] = (byte) tag;
  }

  static long readBits(int tag, ByteSource in) throws IOException {
    if (tag == Tags.LONG || tag == Tags.DOUBLE) {
      return in.readLong();
    } else if (tag == Tags.INT || tag == Tags.FLOAT) {
      return in.readInt();
    } else if (tag == Tags.SHORT || tag == Tags.CHAR) {
      return in.readShort();
    } else if (tag == Tags.BYTE) {
      return in.readByte();
    }
    return in.readBoolean() ? 1 : 0;
  }

  private long toBits(Object value) {
    return switch (tag) {
      case Tags.LONG -> (Long) value;
      case Tags.INT -> (Integer) value;
      case Tags.SHORT -> (Short) value;
      case Tags.BYTE -> (Byte) value;
      case Tags.CHAR -> (Character) value;
      case Tags.FLOAT -> Float.floatToRawIntBits((Float) value);
      case Tags.DOUBLE -> Double.doubleToRawLongBits((Double) value);
      default -> (Boolean) value ? 1 : 0;
    };
  }

  private Object fromBits(long bits) {
    return switch (tag) {
      case Tags.LONG -> Long.valueOf(bits);
      case Tags.INT -> Integer.valueOf((int) bits);
      case Tags.SHORT -> Short.valueOf((short) bits);
      case Tags.BYTE -> Byte.valueOf((byte) bits);
      case Tags.CHAR -> Character.valueOf((char) bits);
      case Tags.FLOAT -> Float.valueOf(Float.intBitsToFloat((int) bits));
      case Tags.DOUBLE -> Double.valueOf(Double.longBitsToDouble(bits));
      default -> Boolean.valueOf(bits != 0);
    };
  }
}
