package org.writablerpc.hadoop;

import java.io.IOException;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.io.ArrayPrimitiveWritable;
import org.apache.hadoop.io.MapWritable;
import org.apache.hadoop.io.SortedMapWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.token.Token;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.codec.ByteSource;
import org.writablerpc.io.codec.PrimitiveArrays;
import org.writablerpc.io.codec.VarInts;

/**
 * Refuses a false length before the class of Hadoop's that reads it can allocate by it. Owned by
 * one {@link GuardedInput}.
 *
 * <p>Only the stack shows that a number is a length. Large VInts are rare, so it is asked about
 * each. Large ints are common, so it is asked only where a class with a {@link Layout} has been
 * announced: as the value itself, by its name, or by its id in a map.
 */
final class DeclaredLengths {
  /** A VInt of over three bytes, and so of 16 MiB or more, begins with a byte in this range. */
  private static final int WIDEST_V_INT = 0x88;

  private static final int FOUR_BYTE_V_INT = 0x8c;

  private static final int THREE_BYTE_V_INT = 0x8d;

  /** Every map knows BytesWritable by this id. */
  private static final int BYTES_ID = 0x83;

  private static final Set<Layout> ONLY_BYTES = Set.of(Layout.BYTES);

  private final ByteSource in;

  private int announcedAt = -1;
  private Set<Layout> announced = Set.of();

  /** The position of the third byte of what may be a false length, and that length. */
  private int vIntCheckAt = -1;

  private long vInt;

  /** The ids that maps have defined. Nested maps may give one id several meanings. */
  private @Nullable Map<Integer, Set<Layout>> mapIds;

  DeclaredLengths(ByteSource in) {
    this.in = in;
  }

  /** Says that a value of this layout may begin at the input's position. */
  void announce(@Nullable Layout layout) {
    if (layout != null && layout.needsCheck(in)) {
      announced = Set.of(layout);
      announcedAt = in.position();
    }
  }

  /** Is told of a class whose name has just been read. */
  void afterName(Class<?> type) throws IOException {
    PrimitiveArrays primitive = type.isPrimitive() ? PrimitiveArrays.of(type) : null;
    if (primitive == null) {
      announce(Layout.of(type));
      return;
    }
    long bytes = (long) primitive.width() * Layout.intAt(in, 0);
    if (Layout.isBoast(in, bytes) && Caller.find().type() == ArrayPrimitiveWritable.class) {
      throw Layout.boast(ArrayPrimitiveWritable.class, bytes, in);
    }
  }

  /** Is told of a class that a map has defined under this id. */
  void defineMapId(int id, Class<?> type) {
    Layout layout = Layout.of(type);
    if (layout != null) {
      if (mapIds == null) {
        mapIds = new HashMap<>();
      }
      mapIds.computeIfAbsent(id, unused -> EnumSet.noneOf(Layout.class)).add(layout);
    }
  }

  void beforeBulkRead() throws IOException {
    if (in.position() == announcedAt) {
      checkAnnounced();
    }
  }

  /** Reads one byte, or returns -1. */
  int read() throws IOException {
    int at = in.position();
    if (at == announcedAt) {
      checkAnnounced();
    }
    if (at == vIntCheckAt) {
      checkVInt();
    }
    int value = in.read();
    if ((value >= BYTES_ID && value <= FOUR_BYTE_V_INT) || mapIds != null) {
      checkByte(value);
    }
    return value;
  }

  private void checkAnnounced() throws IOException {
    Caller caller = Caller.find();
    if (caller.readsInt()) {
      for (Layout layout : announced) {
        if (layout.needsCheck(in)) {
          layout.check(in, caller.type());
        }
      }
    }
  }

  private void checkByte(int value) throws IOException {
    if (value >= WIDEST_V_INT && value <= FOUR_BYTE_V_INT) {
      suspectVInt((byte) value);
    }
    Set<Layout> layouts =
        value == BYTES_ID ? ONLY_BYTES : mapIds == null ? null : mapIds.get(value);
    if (layouts != null && anyNeedsCheck(layouts) && isMapReadingAnId(Caller.find())) {
      announced = layouts;
      announcedAt = in.position();
    }
  }

  private boolean anyNeedsCheck(Set<Layout> layouts) {
    for (Layout layout : layouts) {
      if (layout.needsCheck(in)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isMapReadingAnId(Caller caller) {
    return (caller.type() == MapWritable.class || caller.type() == SortedMapWritable.class)
        && caller.uses("readByte");
  }

  /**
   * A map's id for Text, with the text behind it, looks just like a large VInt. But there the third
   * byte is read in bulk, so the stack is asked only if that byte too is read alone.
   */
  private void suspectVInt(byte first) throws IOException {
    int start = in.position() - 1;
    if (VarInts.sizeFromFirst(first) - 1 > in.remaining()) {
      return;
    }
    long number = VarInts.getLong(in.array(), start);
    if (number != (int) number || !Layout.isBoast(in, number)) {
      return;
    }
    vInt = number;
    if (byteAt(start - 1) == THREE_BYTE_V_INT || byteAt(start - 2) == FOUR_BYTE_V_INT) {
      // The third byte could then be the last of a true length that began earlier.
      Caller caller = Caller.find();
      if (ReadSites.isStartOfVInt(caller)) {
        refuseIfLength(caller);
      }
    } else {
      vIntCheckAt = start + 2;
    }
  }

  private int byteAt(int index) {
    return index < 0 ? 0 : in.array()[index] & 0xff;
  }

  private void checkVInt() throws IOException {
    Caller caller = Caller.find();
    if (caller.isInUtility("readVLong") && !ReadSites.isStartOfVInt(caller)) {
      refuseIfLength(caller);
    }
  }

  private void refuseIfLength(Caller caller) throws IOException {
    Class<?> reader = caller.type();
    if (reader == Text.class || reader == Token.class || reader == Credentials.class) {
      throw Layout.boast(reader, vInt, in);
    } else if (caller.uses("readStringSafely")) {
      throw Layout.boast(WritableUtils.class, vInt, in);
    }
  }
}
