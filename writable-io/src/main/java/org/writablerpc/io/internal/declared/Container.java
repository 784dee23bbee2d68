package org.writablerpc.io.internal.declared;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.compact.Tags;

/** The collections and maps that a reader builds, in order of preference for each tag. */
public enum Container {
  ARRAY_LIST(ArrayList.class, Tags.LIST, 8),
  LINKED_LIST(LinkedList.class, Tags.LIST, 24),
  ARRAY_DEQUE(ArrayDeque.class, Tags.LIST, 8),
  TREE_SET(TreeSet.class, Tags.SORTED_SET, 40),
  HASH_SET(LinkedHashSet.class, Tags.SET, 48),
  ENUM_SET(EnumSet.class, Tags.SET, 0),
  TREE_MAP(TreeMap.class, Tags.SORTED_MAP, 40),
  HASH_MAP(LinkedHashMap.class, Tags.MAP, 48),
  ENUM_MAP(EnumMap.class, Tags.MAP, 0),
  SKIP_LIST_MAP(ConcurrentSkipListMap.class, Tags.SORTED_MAP, 48),
  CONCURRENT_MAP(ConcurrentHashMap.class, Tags.MAP, 40);

  /** An estimate of the heap that an empty container takes. */
  private static final int OVERHEAD = 64;

  private final Class<?> type;
  private final int tag;
  private final int bytesPerElement;

  Container(Class<?> type, int tag, int bytesPerElement) {
    this.type = type;
    this.tag = tag;
    this.bytesPerElement = bytesPerElement;
  }

  /** Returns what a value with {@code tag} becomes under {@code declared}, or null if none fits. */
  public static @Nullable Container of(int tag, Class<?> declared) {
    int unsorted = tag == Tags.SORTED_SET ? Tags.SET : tag == Tags.SORTED_MAP ? Tags.MAP : tag;
    for (Container container : values()) {
      if ((container.tag == tag || container.tag == unsorted)
          && declared.isAssignableFrom(container.type)) {
        return container;
      }
    }
    return null;
  }

  /** Returns what is built for a declared collection or map where no tag chooses. */
  public static Container preferredFor(Class<?> declared) {
    for (int tag : new int[] {Tags.LIST, Tags.SET, Tags.SORTED_SET, Tags.MAP, Tags.SORTED_MAP}) {
      Container container = of(tag, declared);
      if (container != null) {
        return container;
      }
    }
    throw new IllegalArgumentException(declared + " is not a collection that can be built");
  }

  static boolean canBuild(Class<?> declared) {
    for (Container container : values()) {
      if (declared.isAssignableFrom(container.type)) {
        return true;
      }
    }
    return false;
  }

  /** Returns the tag under which a class travels, or -1 if it is no collection or map. */
  public static int tagOf(Class<?> type) {
    if (Map.class.isAssignableFrom(type)) {
      return SortedMap.class.isAssignableFrom(type) ? Tags.SORTED_MAP : Tags.MAP;
    } else if (Set.class.isAssignableFrom(type) && !List.class.isAssignableFrom(type)) {
      return SortedSet.class.isAssignableFrom(type) ? Tags.SORTED_SET : Tags.SET;
    }
    return Collection.class.isAssignableFrom(type) ? Tags.LIST : -1;
  }

  public Class<?> type() {
    return type;
  }

  public int tag() {
    return tag;
  }

  /** Whether it places its elements or keys by their hash codes. */
  public boolean isHashed() {
    return this == HASH_SET || this == HASH_MAP || this == CONCURRENT_MAP;
  }

  /** Estimates the heap of one with {@code count} elements, without the elements themselves. */
  public long footprint(int count, Class<?> keyType) {
    // An enum container is as large as its enum, however few elements it has.
    long slots = this == ENUM_MAP || this == ENUM_SET ? keyType.getEnumConstants().length : 0;
    return OVERHEAD + (long) count * bytesPerElement + (this == ENUM_MAP ? 4 * slots : slots / 8);
  }

  /** Creates an empty collection with room for {@code count} elements. */
  @SuppressWarnings({"unchecked", "rawtypes", "JdkObsolete"}) // The declared type asks for these.
  public Collection<@Nullable Object> newCollection(int count, Class<?> elementType) {
    return switch (this) {
      case ARRAY_LIST -> new ArrayList<>(count);
      case LINKED_LIST -> new LinkedList<>();
      case ARRAY_DEQUE -> new ArrayDeque<>(count);
      case TREE_SET -> new TreeSet<>();
      case HASH_SET -> new LinkedHashSet<>(hashCapacity(count));
      case ENUM_SET -> EnumSet.noneOf((Class) elementType);
      default -> throw new IllegalStateException(this + " is a map");
    };
  }

  /** Creates an empty map with room for {@code count} entries. */
  @SuppressWarnings({"unchecked", "rawtypes"}) // The key type was checked to be an enum.
  public Map<@Nullable Object, @Nullable Object> newMap(int count, Class<?> keyType) {
    return switch (this) {
      case TREE_MAP -> new TreeMap<>();
      case HASH_MAP -> new LinkedHashMap<>(hashCapacity(count));
      case ENUM_MAP -> new EnumMap(keyType);
      case SKIP_LIST_MAP -> new ConcurrentSkipListMap<>();
      case CONCURRENT_MAP -> new ConcurrentHashMap<>(count);
      default -> throw new IllegalStateException(this + " is a collection");
    };
  }

  private static int hashCapacity(int count) {
    return (int) Math.ceil(count / 0.75);
  }
}
