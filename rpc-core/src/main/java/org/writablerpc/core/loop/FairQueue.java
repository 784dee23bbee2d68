package org.writablerpc.core.loop;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Lines that are served in turn, each first in, first out. Not thread-safe.
 *
 * <p>Invariant: a line is in the ring exactly while it has items.
 */
final class FairQueue<T> {
  /** An emptied line gives up an array that held more than this, so that idle lines stay small. */
  private static final int KEPT_CAPACITY = 512;

  private final ArrayDeque<Line<T>> ring = new ArrayDeque<>();

  static final class Line<T> {
    private ArrayDeque<T> items = new ArrayDeque<>(2);
    private boolean grewLarge;

    /** Items taken from this line and not yet finished, for a consumer that counts them. */
    int running;
  }

  boolean isEmpty() {
    return ring.isEmpty();
  }

  void add(Line<T> line, T item) {
    int size = line.items.size();
    if (size == 0) {
      ring.add(line);
    } else if (size == KEPT_CAPACITY) {
      line.grewLarge = true;
    }
    line.items.add(item);
  }

  /** The line whose turn it is. */
  @Nullable
  Line<T> next() {
    return ring.peek();
  }

  /** The first line in turn that has nothing running. */
  @Nullable
  Line<T> nextIdle() {
    for (Line<T> line : ring) {
      if (line.running == 0) {
        return line;
      }
    }
    return null;
  }

  /** Takes the first item of a line that has one, and sends the line to the back. */
  T take(Line<T> line) {
    T item = line.items.remove();
    if (ring.size() == 1 && !line.items.isEmpty()) {
      return item;
    }
    if (ring.peek() == line) {
      ring.poll();
    } else {
      ring.remove(line);
    }
    if (!line.items.isEmpty()) {
      ring.add(line);
    } else if (line.grewLarge) {
      line.items = new ArrayDeque<>(2);
      line.grewLarge = false;
    }
    return item;
  }
}
