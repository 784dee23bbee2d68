package org.writablerpc.io.internal.values;

import java.io.IOException;
import org.writablerpc.io.internal.classes.UserCode;
import org.writablerpc.io.internal.compact.Decoder;
import org.writablerpc.io.internal.compact.Encoder;
import org.writablerpc.io.internal.compact.Strings;
import org.writablerpc.io.internal.declared.Unsendable;

/** An enum constant, by name, so that constants may be added and reordered. */
final class EnumCodec extends NamedCodec {
  EnumCodec(Class<?> type, CodecRegistry registry) throws Unsendable {
    super(type, registry);
  }

  @Override
  void write(Encoder out, Object value) throws IOException {
    if (!raw.isInstance(value)) {
      throw mismatch(value);
    }
    out.writeTag(entry);
    Strings.write(out.sink(), ((Enum<?>) value).name());
  }

  @Override
  Object read(Decoder in, int tag) throws IOException {
    return in.is(tag, entry) ? readPayload(in) : readOther(in, tag);
  }

  @Override
  Object readPayload(Decoder in) throws IOException {
    return UserCode.constant(raw, Strings.readName(in.source()));
  }
}
