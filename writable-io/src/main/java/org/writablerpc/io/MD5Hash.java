package org.writablerpc.io;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.bytes.BigEndian;
import org.writablerpc.io.internal.bytes.ShortStrings;

/** An MD5 digest in 16 bytes. MD5 spreads keys well, and is no defence against forgery. */
public class MD5Hash implements WritableComparable<MD5Hash> {
  /** The length of a digest in bytes. */
  public static final int MD5_LEN = 16;

  private static final ThreadLocal<MessageDigest> DIGESTER =
      ThreadLocal.withInitial(MD5Hash::newDigester);

  static {
    WritableComparator.define(MD5Hash.class, new Comparator());
  }

  private byte[] digest;

  /** Starts as 16 zero bytes. */
  public MD5Hash() {
    this(new byte[MD5_LEN]);
  }

  /** Parses 32 hex digits of either case. */
  public MD5Hash(String hex) {
    this(parse(hex));
  }

  /** Adopts 16 bytes without copying. */
  public MD5Hash(byte[] digest) {
    if (digest.length != MD5_LEN) {
      throw new IllegalArgumentException("An MD5 digest has 16 bytes, not " + digest.length);
    }
    this.digest = digest;
  }

  private static byte[] parse(String hex) {
    if (hex.length() != 2 * MD5_LEN) {
      throw new IllegalArgumentException("An MD5 digest has 32 hex digits, not " + hex.length());
    }
    return HexFormat.of().parseHex(hex);
  }

  /** Copies the digest of {@code other}. */
  public void set(MD5Hash other) {
    System.arraycopy(other.digest, 0, digest, 0, MD5_LEN);
  }

  /** Parses 32 hex digits of either case. */
  public void setDigest(String hex) {
    digest = parse(hex);
  }

  /** Returns the backing array. */
  public byte[] getDigest() {
    return digest;
  }

  /** Returns the first eight bytes. */
  public long halfDigest() {
    return BigEndian.getLong(digest, 0);
  }

  /** Returns the first four bytes. */
  public int quarterDigest() {
    return BigEndian.getInt(digest, 0);
  }

  @Override
  public void write(DataOutput out) throws IOException {
    Buffers.direct(out).write(digest, 0, MD5_LEN);
    Buffers.settle(out);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    Buffers.direct(in).readFully(digest, 0, MD5_LEN);
  }

  @Override
  public int compareTo(MD5Hash other) {
    return RawOrder.compareBytes(digest, 0, MD5_LEN, other.digest, 0, MD5_LEN);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof MD5Hash that && Arrays.equals(digest, that.digest);
  }

  @Override
  public int hashCode() {
    return quarterDigest();
  }

  /** Returns 32 lower-case hex digits. */
  @Override
  public String toString() {
    return HexFormat.of().formatHex(digest);
  }

  /** Reads one serialized digest. */
  public static MD5Hash read(DataInput in) throws IOException {
    MD5Hash hash = new MD5Hash();
    hash.readFields(in);
    return hash;
  }

  /** Returns this thread's digester, reset. The {@code digest} methods here use it too. */
  public static MessageDigest getDigester() {
    MessageDigest digester = DIGESTER.get();
    digester.reset();
    return digester;
  }

  private static MessageDigest newDigester() {
    try {
      return MessageDigest.getInstance("MD5");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("This JVM's security providers offer no MD5", e);
    }
  }

  /** Digests an array. */
  public static MD5Hash digest(byte[] data) {
    return digest(data, 0, data.length);
  }

  /** Digests a range. */
  public static MD5Hash digest(byte[] data, int start, int len) {
    return digest(new byte[][] {data}, start, len);
  }

  /** Digests the same range of each array, one after another. */
  public static MD5Hash digest(byte[][] arrays, int start, int len) {
    MessageDigest digester = getDigester();
    for (byte[] data : arrays) {
      digester.update(data, start, len);
    }
    return new MD5Hash(digester.digest());
  }

  /** Digests a string's UTF-8, except that a character beyond U+FFFF counts as two surrogates. */
  public static MD5Hash digest(String text) {
    return digest(ShortStrings.encode(text));
  }

  /** Digests the content of a UTF8. */
  @SuppressWarnings("deprecation") // Serves code that still uses UTF8.
  public static MD5Hash digest(UTF8 text) {
    return digest(text.getBytes(), 0, text.getLength());
  }

  /** Digests a stream to its end, and leaves it open. */
  public static MD5Hash digest(InputStream in) throws IOException {
    // Not the thread's digester: the stream may use that itself while we read.
    MessageDigest digester = newDigester();
    byte[] chunk = new byte[8192];
    for (int count = in.read(chunk); count >= 0; count = in.read(chunk)) {
      digester.update(chunk, 0, count);
    }
    return new MD5Hash(digester.digest());
  }

  /** Orders serialized digests without building them. */
  public static class Comparator extends WritableComparator {
    /** Creates a comparator like the registered one. */
    public Comparator() {
      super(MD5Hash.class);
    }

    @Override
    public int compare(byte[] b1, int s1, int l1, byte[] b2, int s2, int l2) {
      return compareBytes(b1, s1, MD5_LEN, b2, s2, MD5_LEN);
    }
  }
}
