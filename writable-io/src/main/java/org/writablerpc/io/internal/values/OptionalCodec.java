package org.writablerpc.io.internal.values;

import java.io.IOException;
import java.lang.reflect.Type;
import java.util.Optional;
import org.writablerpc.io.internal.compact.Decoder;
import org.writablerpc.io.internal.compact.Encoder;
import org.writablerpc.io.internal.compact.Tags;
import org.writablerpc.io.internal.declared.Unsendable;
import org.writablerpc.io.internal.types.Types;

/** An {@link Optional}: one value, which is null if it is empty. */
final class OptionalCodec extends Codec {
  private final Codec content;

  OptionalCodec(Type type, CodecRegistry registry) throws Unsendable {
    super(type);
    content = registry.codec(Types.argument(type, Optional.class, 0));
  }

  @Override
  void write(Encoder out, Object value) throws IOException {
    if (!(value instanceof Optional<?> optional)) {
      throw mismatch(value);
    }
    out.context().descend();
    out.sink().write(Tags.OPTIONAL);
    content.writeValue(out, optional.orElse(null));
    out.context().ascend();
  }

  @Override
  Object read(Decoder in, int tag) throws IOException {
    if (tag != Tags.OPTIONAL) {
      throw in.mismatch(type, tag);
    }
    in.context().descend();
    in.context().charge(Footprints.HEADER);
    Optional<Object> optional = Optional.ofNullable(content.readValue(in));
    in.context().ascend();
    return optional;
  }
}
