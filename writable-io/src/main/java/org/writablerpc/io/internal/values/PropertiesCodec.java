package org.writablerpc.io.internal.values;

import java.io.IOException;
import java.util.Properties;
import org.writablerpc.io.internal.compact.Decoder;
import org.writablerpc.io.internal.compact.Encoder;

/** Writes a {@link Properties} as a map where that is the whole of it, as it is without defaults. */
final class PropertiesCodec extends Codec {
  private final Codec entries;

  PropertiesCodec(Codec entries) {
    super(entries.type);
    this.entries = entries;
  }

  @Override
  void write(Encoder out, Object value) throws IOException {
    Properties properties = (Properties) value;
    if (!properties.keySet().containsAll(properties.stringPropertyNames())) {
      throw new IOException(value.getClass().getName()
          + " would lose its defaults; copy all its properties into a map");
    }
    entries.write(out, value);
  }

  @Override
  Object read(Decoder in, int tag) throws IOException {
    return entries.read(in, tag);
  }
}
