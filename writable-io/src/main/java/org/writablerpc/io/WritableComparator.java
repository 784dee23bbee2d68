package org.writablerpc.io;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.bytes.BigEndian;
import org.writablerpc.io.internal.bytes.VarInts;
import org.writablerpc.io.internal.classes.Instantiator;

/**
 * Orders keys of one class, as objects or as bytes, and keeps the registry of such comparators.
 *
 * <p>By default the raw comparison reads both keys and compares the objects. A subclass overrides it
 * to work on the bytes, with the static readers here, and registers itself through {@link #define}.
 * Thread-safe, unless a subclass is not.
 */
// Comparators written for Hadoop override and call these members with raw types.
@SuppressWarnings("rawtypes")
public class WritableComparator implements RawComparator, Configurable {
  private static final ClassValue<AtomicReference<WritableComparator>> REGISTRY =
      new ClassValue<>() {
        @Override
        protected AtomicReference<WritableComparator> computeValue(Class<?> keyClass) {
          return new AtomicReference<>();
        }
      };

  private final @Nullable Class<? extends WritableComparable> keyClass;
  private volatile @Nullable Configuration conf;

  /** Keys that no comparison is using. Each takes them out, or makes its own if they are gone. */
  private final AtomicReference<KeyPair> idleKeys = new AtomicReference<>();

  /**
   * Creates the comparator of a subclass that overrides the raw comparison, and so needs no key
   * class.
   */
  protected WritableComparator() {
    this(null);
  }

  /** Creates a comparator for keys of {@code keyClass}. */
  protected WritableComparator(@Nullable Class<? extends WritableComparable> keyClass) {
    this(keyClass, null, false);
  }

  /**
   * Creates a comparator for keys of {@code keyClass}. They are built when needed, whatever the
   * flag says.
   */
  protected WritableComparator(
      @Nullable Class<? extends WritableComparable> keyClass, boolean createInstances) {
    this(keyClass, null, createInstances);
  }

  /**
   * Creates a comparator for keys of {@code keyClass}, which get {@code conf}, or an empty one if
   * that is null.
   */
  protected WritableComparator(
      @Nullable Class<? extends WritableComparable> keyClass,
      @Nullable Configuration conf,
      boolean createInstances) {
    this.keyClass = keyClass;
    this.conf = conf;
  }

  /** Registers a comparator for the whole process, in place of any earlier one. */
  public static void define(Class<?> keyClass, WritableComparator comparator) {
    // Otherwise the class's own registration could come later, and replace this one.
    Instantiator.initialize(keyClass);
    REGISTRY.get(keyClass).set(comparator);
  }

  /** Returns the comparator registered for {@code keyClass}, or else a new default one. */
  public static WritableComparator get(Class<? extends WritableComparable> keyClass) {
    return get(keyClass, null);
  }

  /** As {@link #get(Class)}, and sets a non-null {@code conf} on the result, even a shared one. */
  public static WritableComparator get(
      Class<? extends WritableComparable> keyClass, @Nullable Configuration conf) {
    AtomicReference<WritableComparator> registered = REGISTRY.get(keyClass);
    if (registered.get() == null) {
      Instantiator.initialize(keyClass);
    }
    WritableComparator comparator = registered.get();
    if (comparator == null) {
      return new WritableComparator(keyClass, conf, true);
    }
    ReflectionUtils.setConf(comparator, conf);
    return comparator;
  }

  @Override
  public void setConf(@Nullable Configuration conf) {
    this.conf = conf;
  }

  /** Returns the configuration that keys get, which is an empty one if none was given. */
  @Override
  public Configuration getConf() {
    Configuration current = conf;
    if (current == null) {
      // Made late, or a registered comparator would pin the loader of whoever first used its key.
      current = new Configuration();
      conf = current;
    }
    return current;
  }

  /** Returns the class of the keys, or null if the constructor was given none. */
  public @Nullable Class<? extends WritableComparable> getKeyClass() {
    return keyClass;
  }

  /** Builds an empty key and gives it this comparator's configuration. */
  public WritableComparable newKey() {
    if (keyClass == null) {
      throw new IllegalStateException(getClass().getName()
          + " has no key class; pass one to the constructor, or override the raw compare");
    }
    return (WritableComparable) WritableFactories.newInstance(keyClass, getConf());
  }

  @Override
  public int compare(Object a, Object b) {
    return compare((WritableComparable) a, (WritableComparable) b);
  }

  /** Compares two keys; by default, through {@code compareTo}. */
  @SuppressWarnings("unchecked") // Keys of one class are comparable with each other.
  public int compare(WritableComparable a, WritableComparable b) {
    return a.compareTo(b);
  }

  /**
   * Compares two serialized keys; by default, by reading both.
   *
   * @throws UncheckedIOException if one cannot be read
   */
  @Override
  public int compare(byte[] b1, int s1, int l1, byte[] b2, int s2, int l2) {
    Configuration current = getConf();
    KeyPair keys = idleKeys.getAndSet(null);
    if (keys == null || keys.conf != current) {
      keys = new KeyPair(newKey(), newKey(), current);
    }
    keys.read(keys.first, b1, s1, l1);
    keys.read(keys.second, b2, s2, l2);
    int order = compare(keys.first, keys.second);
    idleKeys.setRelease(keys);
    return order;
  }

  /**
   * Compares two ranges as unsigned bytes. Returns the difference of the first unequal pair, or of
   * the lengths if one range is a prefix of the other.
   */
  public static int compareBytes(byte[] b1, int s1, int l1, byte[] b2, int s2, int l2) {
    return RawOrder.compareBytes(b1, s1, l1, b2, s2, l2);
  }

  /** Hashes the first {@code length} bytes, as Text and BytesWritable do. */
  public static int hashBytes(byte[] bytes, int length) {
    return hashBytes(bytes, 0, length);
  }

  /** Hashes a range, as Text and BytesWritable do. */
  public static int hashBytes(byte[] bytes, int offset, int length) {
    return RawOrder.hashBytes(bytes, offset, length);
  }

  /** Returns the two bytes at {@code start}, unsigned. */
  public static int readUnsignedShort(byte[] bytes, int start) {
    return BigEndian.getShort(bytes, start) & 0xffff;
  }

  /** Returns the int at {@code start}. */
  public static int readInt(byte[] bytes, int start) {
    return BigEndian.getInt(bytes, start);
  }

  /** Returns the long at {@code start}. */
  public static long readLong(byte[] bytes, int start) {
    return BigEndian.getLong(bytes, start);
  }

  /** Returns the float at {@code start}. */
  public static float readFloat(byte[] bytes, int start) {
    return Float.intBitsToFloat(readInt(bytes, start));
  }

  /** Returns the double at {@code start}. */
  public static double readDouble(byte[] bytes, int start) {
    return Double.longBitsToDouble(readLong(bytes, start));
  }

  /** Returns the variable-length int at {@code start}; one too large is an IOException. */
  public static int readVInt(byte[] bytes, int start) throws IOException {
    return VarInts.toInt(readVLong(bytes, start));
  }

  /** Returns the variable-length long at {@code start}. */
  public static long readVLong(byte[] bytes, int start) throws IOException {
    return VarInts.getLong(bytes, start);
  }

  /** Two keys to read into, owned by one comparison at a time. */
  private static final class KeyPair {
    final WritableComparable first;
    final WritableComparable second;
    final Configuration conf;
    private final DataInputBuffer in = new DataInputBuffer();

    KeyPair(WritableComparable first, WritableComparable second, Configuration conf) {
      this.first = first;
      this.second = second;
      this.conf = conf;
    }

    void read(Writable key, byte[] bytes, int start, int length) {
      in.reset(bytes, start, length);
      try {
        key.readFields(in);
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot read a " + key.getClass().getName() + " key", e);
      } finally {
        // An idle comparator must not keep a sort buffer alive.
        in.reset(Buffers.EMPTY, 0);
      }
    }
  }
}
