package org.writablerpc.hadoop;

import java.io.DataInput;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.util.Objects;
import org.apache.hadoop.io.ArrayWritable;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.ObjectWritable;
import org.apache.hadoop.io.TwoDArrayWritable;
import org.apache.hadoop.io.UTF8;
import org.apache.hadoop.io.WritableUtils;
import org.jspecify.annotations.Nullable;

/**
 * Tells apart reads that one method of Hadoop's makes for different purposes. Thread-safe.
 *
 * <p>Nothing here is fixed for a version. The Hadoop on the class path is given known bytes, and
 * shows from which instruction it reads them.
 */
@SuppressWarnings("deprecation") // ObjectWritable still uses UTF8.
final class ReadSites {
  private static final int STRING_VALUE = siteOfValue("text");
  private static final int ENUM_VALUE = siteOfValue(Thread.State.NEW);
  private static final int ARRAY_LENGTH = siteOfValue(new int[0]);
  private static final int V_INT_START =
      stackOfLastRead(new byte[1], WritableUtils::readVLong).nearest().getByteCodeIndex();

  private static final boolean HADOOP_CAN_BE_UNLOADED =
      UTF8.class.getClassLoader() != ClassLoader.getSystemClassLoader();

  /** Where UTF8 keeps each thread's buffer; null if this Hadoop does not read strings into it. */
  private static final @Nullable ThreadLocal<?> UTF8_BUFFERS = findUtf8Buffers();

  private ReadSites() {}

  /** Whether an ObjectWritable is reading a string or a constant, and not the name of a class. */
  static boolean isObjectsValue(ReadStack stack) {
    int site = stack.reader().getByteCodeIndex();
    return stack.readerClass() == ObjectWritable.class
        && (site == STRING_VALUE || site == ENUM_VALUE);
  }

  /** Whether the int that is being read is the length of one of Hadoop's arrays. */
  static boolean isArrayLength(ReadStack stack) {
    Class<?> type = stack.readerClass();
    return type == ArrayWritable.class
        || type == TwoDArrayWritable.class
        || (type == ObjectWritable.class && stack.reader().getByteCodeIndex() == ARRAY_LENGTH);
  }

  /** Whether the byte that is being read is the first of a VInt or a VLong. */
  static boolean isStartOfVInt(ReadStack stack) {
    return stack.nearest().getByteCodeIndex() == V_INT_START && stack.isInUtility("readVLong");
  }

  /**
   * Whether {@code UTF8.readString} may be the one that reads into this array. It has one for each
   * thread, so this rules out {@code readUTF} and all others without a look at the stack.
   */
  static boolean isUtf8Buffer(byte[] target) {
    return UTF8_BUFFERS == null || holds(UTF8_BUFFERS, target);
  }

  private static boolean holds(ThreadLocal<?> buffers, byte @Nullable [] target) {
    if (buffers.get() instanceof DataOutputBuffer buffer && buffer.getData() == target) {
      return true;
    }
    if (HADOOP_CAN_BE_UNLOADED) {
      // The lookup may have made the buffer, which would keep Hadoop's loader while the thread
      // lives.
      buffers.remove();
    }
    return false;
  }

  private static @Nullable ThreadLocal<?> findUtf8Buffers() {
    try {
      Field field = UTF8.class.getDeclaredField("OBUF_FACTORY");
      if (!field.trySetAccessible() || !(field.get(null) instanceof ThreadLocal<?> buffers)) {
        return null;
      }
      Recorder oneChar = new Recorder(new byte[] {0, 1, 'a'});
      UTF8.readString(new DataInputStream(oneChar));
      boolean used = holds(buffers, oneChar.lastTarget);
      buffers.remove();
      return used ? buffers : null;
    } catch (ReflectiveOperationException | IOException e) {
      return null;
    }
  }

  private static int siteOfValue(Object value) {
    DataOutputBuffer out = new DataOutputBuffer();
    try {
      new ObjectWritable(value).write(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return stackOfLastRead(out.getData(), new ObjectWritable()::readFields)
        .reader()
        .getByteCodeIndex();
  }

  private static ReadStack stackOfLastRead(byte[] bytes, Reading reading) {
    Recorder recorder = new Recorder(bytes);
    try {
      reading.read(new DataInputStream(recorder));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Objects.requireNonNull(recorder.last);
  }

  private interface Reading {
    void read(DataInput in) throws IOException;
  }

  /** Gives its bytes, and notes who read the last of them, and into which array. */
  private static final class Recorder extends InputStream {
    private final byte[] bytes;
    private int position;
    private @Nullable ReadStack last;
    private byte @Nullable [] lastTarget;

    Recorder(byte[] bytes) {
      this.bytes = bytes;
    }

    @Override
    public int read() {
      last = ReadStack.find();
      return bytes[position++] & 0xff;
    }

    @Override
    public int read(byte[] target, int start, int length) {
      last = ReadStack.find();
      lastTarget = target;
      System.arraycopy(bytes, position, target, start, length);
      position += length;
      return length;
    }
  }
}
