package org.writablerpc.hadoop;

import java.io.DataInput;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.zip.ZipException;
import org.apache.hadoop.io.CompressedWritable;
import org.writablerpc.io.internal.bytes.BigEndian;
import org.writablerpc.io.internal.bytes.ByteSink;
import org.writablerpc.io.internal.bytes.ByteSource;
import org.writablerpc.io.internal.classes.CodecContext;
import org.writablerpc.io.internal.classes.Compression;
import org.writablerpc.io.internal.classes.UserCode;

/**
 * Inflates the CompressedWritables of one value under the call's rules. Owned by one {@link
 * GuardedInput}.
 *
 * <p>Hadoop's class would inflate its bytes later, through a stream of its own. So it is left with
 * an array of zeros, which nothing can inflate. When the value has been read, the owner of that
 * array is found in it, and is given the true fields through our stream.
 */
final class CompressedValues {
  private static final short GZIP_MAGIC = 0x1f8b;
  private static final int ZLIB_DEFLATE = 8;
  private static final int ZLIB_CHECK = 31;

  private static final Field PENDING;
  private static final Method READ_FIELDS;

  static {
    try {
      PENDING = CompressedWritable.class.getDeclaredField("compressed");
      READ_FIELDS =
          CompressedWritable.class.getDeclaredMethod("readFieldsCompressed", DataInput.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This Hadoop's CompressedWritable is not supported", e);
    }
    PENDING.setAccessible(true);
    READ_FIELDS.setAccessible(true);
  }

  /** The true bytes, by the array that was left empty in their place. */
  private final IdentityHashMap<byte[], byte[]> withheld = new IdentityHashMap<>();

  /** Whether a CompressedWritable is about to read the next bytes, and could inflate them. */
  static boolean isReadNext(ByteSource in, byte[] target, int length) {
    int header = header(in, target, length) & 0xffff;
    return (header >> 8 & 0xf) == ZLIB_DEFLATE
        && header % ZLIB_CHECK == 0
        && ReadStack.find().readerClass() == CompressedWritable.class;
  }

  /** Counts what the next bytes inflate to, if Hadoop is about to do that without a limit. */
  static void countGzip(ByteSource in, byte[] target, int length) throws IOException {
    if (header(in, target, length) == GZIP_MAGIC
        && ReadStack.find().isInUtility("readCompressedByteArray")) {
      Compression.gunzip(Arrays.copyOfRange(in.array(), in.position(), in.position() + length));
    }
  }

  private static short header(ByteSource in, byte[] target, int length) {
    return target.length == length && length >= Short.BYTES
        ? BigEndian.getShort(in.array(), in.position())
        : 0;
  }

  /** Consumes the bytes that were to fill {@code target}. */
  void withhold(ByteSource in, byte[] target) throws IOException {
    int start = in.take(target.length);
    withheld.put(target, Arrays.copyOfRange(in.array(), start, in.position()));
  }

  /** Explains a failure that came from an attempt to inflate the zeros. */
  void checkEarlyUse(Exception failure) throws IOException {
    if (failure.getCause() instanceof ZipException) {
      throw new IOException(
          "Hadoop's CompressedWritable can be used only after readFields has returned from the"
              + " value that holds it, so that its bytes are checked first",
          failure);
    }
  }

  /** Fills in every CompressedWritable that was read as a part of {@code value}. */
  void inflateWithin(Object value, GuardedReader reader) throws IOException {
    IdentityHashMap<CompressedWritable, byte[]> owners = new IdentityHashMap<>();
    ObjectSearch search = new ObjectSearch(value);
    while (!withheld.isEmpty()) {
      CompressedWritable next = search.next(CompressedWritable.class);
      if (next == null) {
        throw new IOException(("%s has read one of Hadoop's CompressedWritables, and must keep it"
                + " in a field, an array, a collection or a map, so that its bytes can be checked")
            .formatted(value.getClass().getName()));
      }
      byte[] bytes = withheld.remove(pendingOf(next));
      if (bytes != null) {
        owners.put(next, bytes);
      }
    }
    for (Map.Entry<CompressedWritable, byte[]> owner : owners.entrySet()) {
      inflate(owner.getKey(), owner.getValue(), reader);
    }
  }

  private static Object pendingOf(CompressedWritable value) throws IOException {
    try {
      return PENDING.get(value);
    } catch (IllegalAccessException e) {
      throw new IOException(e);
    }
  }

  private static void inflate(CompressedWritable owner, byte[] bytes, GuardedReader reader)
      throws IOException {
    CodecContext scope = CodecContext.enter(null);
    try {
      ByteSink fields = Compression.inflate(bytes);
      new GuardedInput(new ByteSource(fields.array(), 0, fields.size()), reader)
          .readInto(owner, in -> readFields(owner, in));
    } finally {
      scope.exit();
    }
  }

  private static void readFields(CompressedWritable owner, DataInput in) throws IOException {
    try {
      // This comes first, because the fields' setters may try to inflate them.
      PENDING.set(owner, null);
      READ_FIELDS.invoke(owner, in);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof IOException failure) {
        throw failure;
      } else if (e.getCause() instanceof RuntimeException failure) {
        throw failure;
      }
      throw UserCode.failure(owner.getClass().getName() + ".readFieldsCompressed", e);
    } catch (IllegalAccessException e) {
      throw new IOException(e);
    }
  }
}
