package org.writablerpc.core.internal.transport;

import io.netty.util.collection.IntObjectHashMap;
import java.util.Collection;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** A map from call ids, which no choice of ids can make slow. Not thread-safe. */
public final class IdTable<T> {
  /** A table that has grown past this is replaced once it is empty, so that a burst leaves nothing behind. */
  private static final int KEPT_CAPACITY = 1024;

  private final int multiplier = ThreadLocalRandom.current().nextInt() | 1;
  private IntObjectHashMap<T> entries = new IntObjectHashMap<>();
  private boolean grewLarge;

  public boolean isEmpty() {
    return entries.isEmpty();
  }

  /** Any thread may ask, and gets a recent figure. */
  public int size() {
    return entries.size();
  }

  public @Nullable T get(int id) {
    return entries.get(key(id));
  }

  public void put(int id, T value) {
    entries.put(key(id), value);
    grewLarge |= entries.size() > KEPT_CAPACITY;
  }

  public void remove(int id) {
    entries.remove(key(id));
    if (grewLarge && entries.isEmpty()) {
      entries = new IntObjectHashMap<>();
      grewLarge = false;
    }
  }

  /** Returns a view, which is valid until the table changes. */
  public Collection<T> values() {
    return entries.values();
  }

  /** A one-to-one scramble. The table probes linearly, and ids are runs, or a peer's choice. */
  private int key(int id) {
    int mixed = id * multiplier;
    mixed = (mixed ^ (mixed >>> 16)) * 0x9E3779B1;
    return mixed ^ (mixed >>> 15);
  }
}
