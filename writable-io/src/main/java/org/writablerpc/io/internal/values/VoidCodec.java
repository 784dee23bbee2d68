package org.writablerpc.io.internal.values;

import java.io.IOException;
import java.lang.reflect.Type;
import org.writablerpc.io.internal.compact.Decoder;
import org.writablerpc.io.internal.compact.Encoder;

/** {@code void} and {@code Void}, whose only value is null. */
final class VoidCodec extends Codec {
  VoidCodec(Type type) {
    super(type);
  }

  @Override
  void write(Encoder out, Object value) throws IOException {
    throw mismatch(value);
  }

  @Override
  Object read(Decoder in, int tag) throws IOException {
    throw in.mismatch(type, tag);
  }
}
