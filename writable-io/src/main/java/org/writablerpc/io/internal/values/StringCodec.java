package org.writablerpc.io.internal.values;

import java.io.IOException;
import org.writablerpc.io.internal.compact.Decoder;
import org.writablerpc.io.internal.compact.Encoder;
import org.writablerpc.io.internal.compact.Strings;
import org.writablerpc.io.internal.compact.Tags;

/** A string of any length. */
final class StringCodec extends Codec {
  StringCodec() {
    super(String.class);
  }

  @Override
  void write(Encoder out, Object value) throws IOException {
    if (!(value instanceof String text)) {
      throw mismatch(value);
    }
    out.sink().write(Tags.STRING);
    Strings.write(out.sink(), text);
  }

  @Override
  Object read(Decoder in, int tag) throws IOException {
    if (tag != Tags.STRING) {
      throw in.mismatch(type, tag);
    }
    return Strings.read(in.source(), in.context());
  }
}
