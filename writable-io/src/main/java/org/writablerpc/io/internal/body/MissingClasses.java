package org.writablerpc.io.internal.body;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.classes.AllowList;

/**
 * The last few names that led to no class. A server may keep throwing an exception that only it
 * has, and each search in vain goes through every jar. Thread-safe, and of a bounded size.
 */
final class MissingClasses {
  /** Few names are kept, because the list is scanned and a peer chooses its content. */
  private static final int MOST_NAMES = 8;

  /** Longer names are not kept, so that a peer cannot fill the heap with them. */
  private static final int LONGEST_NAME = 256;

  /** A miss is soon forgotten, so that a class that is allowed or installed later is still found. */
  private static final long REMEMBERED_NANOS = 100_000_000;

  private record Miss(String name, long at) {}

  /** The misses, newest first. A lost update costs one more search. */
  private volatile List<Miss> misses = List.of();

  @Nullable
  Class<?> findUnlessMissed(String name, AllowList allowList) throws IOException {
    for (Miss miss : misses) {
      if (miss.name.equals(name) && System.nanoTime() - miss.at < REMEMBERED_NANOS) {
        return null;
      }
    }
    Class<?> type = allowList.find(name);
    if (type == null && name.length() <= LONGEST_NAME) {
      Miss miss = new Miss(name, System.nanoTime());
      misses = Stream.concat(Stream.of(miss), misses.stream()).limit(MOST_NAMES).toList();
    }
    return type;
  }
}
