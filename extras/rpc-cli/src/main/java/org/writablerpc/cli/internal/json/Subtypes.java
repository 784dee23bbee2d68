package org.writablerpc.cli.internal.json;

import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.writablerpc.cli.internal.classes.Mirror;
import org.writablerpc.cli.internal.text.Mistake;
import org.writablerpc.cli.internal.text.Names;
import org.writablerpc.io.ArrayPrimitiveWritable;
import org.writablerpc.io.MapWritable;
import org.writablerpc.io.NullWritable;
import org.writablerpc.io.ObjectWritable;
import org.writablerpc.io.SortedMapWritable;

/** Finds the class that an {@code "@type"} names. */
final class Subtypes {
  static final String TYPE = "@type";
  static final String VALUE = "@value";

  private final Mirror mirror;
  private final Map<String, Class<?>> builtIn = new LinkedHashMap<>();
  private final Map<List<Object>, Class<?>> found = new HashMap<>();

  Subtypes(Mirror mirror) {
    this.mirror = mirror;
    Stream.concat(
            Scalar.types().stream(),
            Stream.of(
                MapWritable.class,
                SortedMapWritable.class,
                NullWritable.class,
                ObjectWritable.class,
                ArrayPrimitiveWritable.class))
        .forEach(type -> {
          Class<?> named = type.isPrimitive() ? type.arrayType() : type;
          builtIn.put(named.getTypeName(), named);
        });
  }

  Class<?> find(String wanted, Class<?> declared) {
    return found.computeIfAbsent(List.of(wanted, declared), key -> {
      Set<String> names = new LinkedHashSet<>(usual());
      names.addAll(mirror.suppliedNames());
      List<String> matches = Names.matching(wanted, names);
      List<String> fitting = fitting(matches, declared);
      if (fitting.isEmpty() && matches.size() == 1) {
        load(matches.get(0)); // Says why, if the class is right and cannot be had.
      }
      String what = "kind of " + Names.simple(declared.getName()) + " called";
      return load(Names.find(what, wanted, fitting.isEmpty() ? choices(declared) : fitting));
    });
  }

  /** The known classes that can stand for the declared one. */
  List<String> choices(Class<?> declared) {
    return fitting(usual(), declared);
  }

  private List<String> usual() {
    return Stream.concat(mirror.describedNames().stream(), builtIn.keySet().stream())
        .toList();
  }

  private List<String> fitting(List<String> names, Class<?> declared) {
    return names.stream().filter(name -> fits(name, declared)).toList();
  }

  private boolean fits(String name, Class<?> declared) {
    try {
      Class<?> type = load(name);
      return declared.isAssignableFrom(type)
          && (Scalar.of(type) != null
              || type.isArray()
              || !Modifier.isAbstract(type.getModifiers()));
    } catch (Mistake e) {
      return false;
    }
  }

  private Class<?> load(String name) {
    try {
      Class<?> type = builtIn.get(name);
      return type != null ? type : mirror.loadClass(name);
    } catch (ClassNotFoundException | LinkageError e) {
      throw new Mistake("Cannot load %s: %s".formatted(name, e));
    }
  }
}
