package org.writablerpc.hadoop;

import java.io.InputStream;
import java.lang.StackWalker.StackFrame;
import java.util.Iterator;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.UTF8;
import org.apache.hadoop.io.WritableUtils;

/**
 * The stack frames that show which code is reading from a stream. Finding them takes microseconds,
 * so make every cheaper test first.
 *
 * @param stream the outermost frame in the stream
 * @param nearest the frame that called the stream
 * @param reader the first frame outside the stream and Hadoop's helpers, which is given the result
 */
record ReadStack(StackFrame stream, StackFrame nearest, StackFrame reader) {
  private static final StackWalker STACK =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  /** Call this only from within a read of an {@link InputStream}. */
  static ReadStack find() {
    return STACK.walk(frames -> find(frames.iterator()));
  }

  private static ReadStack find(Iterator<StackFrame> frames) {
    StackFrame stream = frames.next();
    while (!isStream(stream)) {
      stream = frames.next();
    }
    StackFrame frame = frames.next();
    while (isStream(frame)) {
      stream = frame;
      frame = frames.next();
    }
    StackFrame nearest = frame;
    while (isHelper(frame)) {
      frame = frames.next();
    }
    return new ReadStack(stream, nearest, frame);
  }

  private static boolean isStream(StackFrame frame) {
    return InputStream.class.isAssignableFrom(frame.getDeclaringClass());
  }

  @SuppressWarnings("deprecation") // ObjectWritable still uses UTF8.
  private static boolean isHelper(StackFrame frame) {
    Class<?> type = frame.getDeclaringClass();
    return type == UTF8.class
        || type == WritableUtils.class
        || type == DataOutputBuffer.class
        || type.getName().equals("org.apache.hadoop.io.DataOutputBuffer$Buffer");
  }

  Class<?> readerClass() {
    return reader.getDeclaringClass();
  }

  /** Whether the stream was asked for an int, by the reader or by a helper. */
  boolean readsInt() {
    return stream.getMethodName().equals("readInt");
  }

  /** Whether the stream was called by that method of {@code WritableUtils}. */
  boolean isInUtility(String method) {
    return nearest.getDeclaringClass() == WritableUtils.class
        && nearest.getMethodName().equals(method);
  }
}
