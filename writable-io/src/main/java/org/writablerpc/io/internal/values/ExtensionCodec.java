package org.writablerpc.io.internal.values;

import java.io.IOException;
import java.lang.reflect.Type;
import org.writablerpc.io.internal.bytes.ByteSink;
import org.writablerpc.io.internal.bytes.ByteSource;
import org.writablerpc.io.internal.classes.AllowList;
import org.writablerpc.io.internal.classes.Extension;
import org.writablerpc.io.internal.declared.Unsendable;

/** Another library's Writable, which has the same bytes around it as ours. */
final class ExtensionCodec extends WritableCodec {
  private final Extension extension;
  private final AllowList allowList;

  ExtensionCodec(Type type, Extension extension, CodecRegistry registry) throws Unsendable {
    super(type, registry);
    this.extension = extension;
    allowList = registry.allowList();
  }

  @Override
  void writeFields(Object value, ByteSink sink) throws IOException {
    extension.write(value, sink);
  }

  @Override
  Object newInstance() throws IOException {
    return extension.newInstance(raw, allowList);
  }

  @Override
  void readFields(Object value, ByteSource source) throws IOException {
    extension.readFields(value, source, allowList);
  }
}
