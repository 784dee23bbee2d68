package org.writablerpc.hadoop;

import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Reader;
import org.apache.hadoop.io.Writable;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.classes.AllowList;
import org.writablerpc.io.internal.classes.CodecExtension;

/** Adds Hadoop's own Writables to both wires. Public only for the {@code ServiceLoader}. */
public final class HadoopWritables implements CodecExtension {
  /** For the {@code ServiceLoader}. */
  public HadoopWritables() {}

  /** One of Hadoop's classes, by its name within {@code org.apache.hadoop}; null without Hadoop. */
  static @Nullable Class<?> findHadoops(String name) {
    try {
      return Class.forName(
          "org.apache.hadoop." + name, false, HadoopWritables.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      return null;
    }
  }

  @Override
  public @Nullable Class<?> root() {
    return findHadoops("io.Writable");
  }

  /** Hadoop always passes a {@code DataOutputStream}, and some Writables count on that. */
  @Override
  public void write(Object value, DataOutput out) throws IOException {
    ((Writable) value)
        .write(out instanceof OutputStream stream ? new DataOutputStream(stream) : out);
  }

  @Override
  public boolean ownsException(Class<?> type) {
    return type.getName().startsWith("org.apache.hadoop.");
  }

  @Override
  public Reader newReader(AllowList protocol) {
    return new GuardedReader(protocol.conf());
  }
}
