package org.writablerpc.io.internal.classes;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.bytes.ByteSource;

/**
 * Adds another library's Writables to both encodings. Found by a {@link java.util.ServiceLoader}.
 *
 * <p>They travel exactly as ours do. One that has the wire name of a built-in Writable is its
 * counterpart, and is built in its place wherever a type of that library is declared.
 */
public interface CodecExtension {
  /** The interface that the library's Writables implement; null if its library is absent. */
  @Nullable
  Class<?> root();

  void write(Object value, DataOutput out) throws IOException;

  /** Whether an exception is that library's own, and so may arrive as itself without being allowed. */
  boolean ownsException(Class<?> type);

  /** Asked once for each protocol that reads a value. */
  Reader newReader(AllowList protocol);

  /** Reads one protocol's values, and keeps what they name in turn to its list. Thread-safe. */
  interface Reader {
    /** Builds a class that has passed its checks. */
    Object newInstance(Class<?> type);

    void readFields(Object value, DataInput in) throws IOException;

    /** The thread's context loader while any value of the protocol is read. */
    ClassLoader contextLoader();

    /**
     * Sees bytes that follow their own length, before they are read into {@code target}. One of our
     * Writables may have passed its input to a class of that library.
     */
    void checkLengthPrefixed(ByteSource in, byte[] target, int length) throws IOException;
  }
}
