package org.writablerpc.io.internal.compact;

import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.bytes.BigEndian;
import org.writablerpc.io.internal.bytes.ByteSource;
import org.writablerpc.io.internal.bytes.LimitExceededException;
import org.writablerpc.io.internal.bytes.VarInts;
import org.writablerpc.io.internal.classes.CodecContext;

/**
 * The name table of the body being read. Reused.
 *
 * <p>Between equal builds an entry has the same bytes on both sides, so it is compared and never
 * parsed.
 */
final class TableReader {
  static final int NO_TABLE = 0;
  static final int HAS_TABLE = 1;

  /** Far more classes than a real body names. It bounds the lookups that a peer can cause. */
  static final int MAX_ENTRIES = 4096;

  private int count;
  private int[] starts = {};
  private int[] ends = {};

  /** The id of our entry that has the same bytes, or 0 if none was found yet. */
  private int[] matches = {};

  private @Nullable PeerEntry @Nullable [] parsed;

  static LimitExceededException tooManyEntries() {
    return new LimitExceededException("The values name over " + MAX_ENTRIES + " classes");
  }

  /** Finds the table at the end of {@code body}, and narrows {@code body} to the values. */
  void locate(ByteSource body) throws IOException {
    body.require(1);
    int footer = body.limit() - 1;
    int form = body.array()[footer];
    body.limit(footer);
    if (form == HAS_TABLE) {
      locateEntries(body);
    } else if (form != NO_TABLE) {
      throw new IOException("The body ends in 0x%02x, not in a name table".formatted(form & 0xff));
    }
  }

  private void locateEntries(ByteSource body) throws IOException {
    body.require(Integer.BYTES);
    int first = body.position();
    int end = body.limit() - Integer.BYTES;
    int length = BigEndian.getInt(body.array(), end);
    if (length < 0 || length > end - first) {
      throw new IOException(
          "The name table declares %d bytes, and the body has %d".formatted(length, end - first));
    }
    body.limit(end);
    body.position(end - length);
    while (body.remaining() > 0) {
      add(body.take(VarInts.readInt(body)), body.position());
    }
    body.position(first);
    body.limit(end - length);
  }

  private void add(int start, int end) throws LimitExceededException {
    if (count == MAX_ENTRIES) {
      throw tooManyEntries();
    } else if (count == starts.length) {
      int capacity = Math.max(4, 2 * count);
      starts = Arrays.copyOf(starts, capacity);
      ends = Arrays.copyOf(ends, capacity);
      matches = Arrays.copyOf(matches, capacity);
    }
    starts[count] = start;
    ends[count] = end;
    matches[count++] = 0;
  }

  int size() {
    return count;
  }

  /** Whether the entry at {@code index} says exactly what {@code ours} does. */
  boolean matches(int index, ClassEntry ours, byte[] body) {
    int match = matches[index];
    return match == 0 ? compare(index, ours, body) : match == ours.id;
  }

  private boolean compare(int index, ClassEntry ours, byte[] body) {
    if (!Arrays.equals(body, starts[index], ends[index], ours.bytes, 0, ours.bytes.length)) {
      return false;
    }
    matches[index] = ours.id;
    return true;
  }

  PeerEntry entry(int index, byte[] body, CodecContext context) throws IOException {
    if (parsed == null) {
      parsed = new PeerEntry[count];
    }
    PeerEntry entry = parsed[index];
    if (entry == null) {
      ByteSource bytes = new ByteSource(body, starts[index], ends[index] - starts[index]);
      entry = PeerEntry.parse(bytes, context);
      parsed[index] = entry;
    }
    return entry;
  }

  void clear() {
    count = 0;
    parsed = null;
  }
}
