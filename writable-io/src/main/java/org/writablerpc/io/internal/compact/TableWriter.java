package org.writablerpc.io.internal.compact;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.writablerpc.io.internal.bytes.ByteSink;
import org.writablerpc.io.internal.bytes.LimitExceededException;
import org.writablerpc.io.internal.bytes.VarInts;

/** Collects the classes that one body names, and writes them after its values. Reused. */
final class TableWriter {
  private final List<ClassEntry> used = new ArrayList<>();

  /** By an entry's id: its index in this body plus one, or 0 if it has none yet. */
  private int[] slots = {};

  int indexOf(ClassEntry entry) throws LimitExceededException {
    int slot = entry.id < slots.length ? slots[entry.id] : 0;
    return slot > 0 ? slot - 1 : add(entry);
  }

  private int add(ClassEntry entry) throws LimitExceededException {
    if (used.size() == TableReader.MAX_ENTRIES) {
      throw TableReader.tooManyEntries();
    }
    if (entry.id >= slots.length) {
      slots = Arrays.copyOf(slots, 2 * entry.id + 8);
    }
    used.add(entry);
    slots[entry.id] = used.size();
    return used.size() - 1;
  }

  void writeTo(ByteSink out) throws IOException {
    if (used.isEmpty()) {
      out.write(TableReader.NO_TABLE);
      return;
    }
    int start = out.size();
    for (int i = 0; i < used.size(); i++) {
      byte[] bytes = used.get(i).bytes;
      VarInts.write(out, bytes.length);
      out.write(bytes);
    }
    out.writeInt(out.size() - start);
    out.write(TableReader.HAS_TABLE);
  }

  void clear() {
    for (int i = used.size() - 1; i >= 0; i--) {
      slots[used.remove(i).id] = 0;
    }
  }
}
