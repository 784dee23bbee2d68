package org.writablerpc.io.internal.classic;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.writablerpc.io.internal.bytes.ByteSource;
import org.writablerpc.io.internal.bytes.Payloads;
import org.writablerpc.io.internal.bytes.RecentNames;
import org.writablerpc.io.internal.bytes.ShortStrings;
import org.writablerpc.io.internal.classes.ClassNames;

/** Class names, which make up most of a classic value, without encoding or decoding them again. */
final class Names {
  /** Stands for the declared class of a compact array of primitives. No such class exists. */
  static final String COMPACT_ARRAY = ClassNames.WIRE_PACKAGE + "ArrayPrimitiveWritable$Internal";

  /** The values are the JDK's own type, so that they keep no class loader alive. */
  private static final ClassValue<byte[]> ENCODED = new ClassValue<>() {
    @Override
    protected byte[] computeValue(Class<?> type) {
      return prefixed(ClassNames.wireName(type));
    }
  };

  private Names() {}

  /** Returns a name's bytes with their length in front. */
  static byte[] prefixed(String name) {
    byte[] chars = ShortStrings.encode(name);
    byte[] bytes = new byte[Short.BYTES + chars.length];
    bytes[0] = (byte) (chars.length >> Byte.SIZE);
    bytes[1] = (byte) chars.length;
    System.arraycopy(chars, 0, bytes, Short.BYTES, chars.length);
    return bytes;
  }

  /** Returns the {@link #prefixed} name of {@code type}, which the caller must not change. */
  static byte[] of(Class<?> type) {
    return ENCODED.get(type);
  }

  static void write(DataOutput out, Class<?> type) throws IOException {
    out.write(of(type));
  }

  static String read(DataInput in) throws IOException {
    int length = in.readUnsignedShort();
    if (in instanceof ByteSource source) {
      return decode(source.array(), source.take(length), length);
    }
    return decode(Payloads.read(in, length), 0, length);
  }

  private static String decode(byte[] bytes, int start, int length) throws IOException {
    String name = RecentNames.get(bytes, start, length);
    return name != null ? name : ShortStrings.decode(bytes, start, length);
  }
}
