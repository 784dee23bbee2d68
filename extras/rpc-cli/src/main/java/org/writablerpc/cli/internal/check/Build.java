package org.writablerpc.cli.internal.check;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.writablerpc.cli.internal.classes.ClassPath;
import org.writablerpc.cli.internal.text.Mistake;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.core.builtin.Catalog;
import org.writablerpc.core.builtin.DefaultValue;
import org.writablerpc.core.builtin.ProtocolDescription;
import org.writablerpc.core.builtin.TypeDescription;
import org.writablerpc.io.Configuration;

/**
 * The protocols of one build.
 *
 * @param skipped for each interface that was not taken for a protocol, the reason
 */
public record Build(
    List<ProtocolDescription> protocols, List<DefaultValue> defaults, Map<String, String> skipped) {
  /** Asks a running server. */
  public static Build of(Catalog server) {
    List<DefaultValue> defaults;
    try {
      defaults = server.defaults();
    } catch (RpcException e) {
      if (e.status() != Status.NO_SUCH_METHOD) {
        throw e;
      }
      defaults = List.of();
    }
    return new Build(server.describe(), defaults, Map.of());
  }

  /**
   * Inspects classes. Every interface with a method that can be called remotely counts as a
   * protocol, unless it is a value in another.
   *
   * @param factory such as {@code shop.Adapters.configuration}, a static method of the build
   */
  public static Build of(ClassPath classes, ClassPath libraries, @Nullable String factory)
      throws IOException {
    List<ProtocolDescription> protocols = new ArrayList<>();
    List<DefaultValue> defaults = new ArrayList<>();
    Map<String, String> skipped = new TreeMap<>();
    try (URLClassLoader loader = classes.loader(libraries)) {
      Configuration conf = factory == null ? new Configuration() : configuration(factory, loader);
      for (String name : classes.classNames()) {
        try {
          if (isInterface(name, loader)) {
            Class<?> type = loader.loadClass(name);
            protocols.add(ProtocolDescription.of(type, conf, method -> true));
            defaults.addAll(DefaultValue.of(type, conf, method -> true));
          }
        } catch (IllegalArgumentException e) {
          skipped.put(name, String.valueOf(e.getMessage()));
        } catch (ClassNotFoundException | LinkageError | TypeNotPresentException e) {
          // Skipping it would let a missing library pass for "nothing has changed".
          throw new Mistake(
              "Cannot inspect %s (%s); name its libraries with --classpath".formatted(name, e));
        }
      }
    }
    Set<String> values = protocols.stream()
        .flatMap(each -> each.types().stream())
        .map(TypeDescription::name)
        .collect(Collectors.toSet());
    protocols.removeIf(each -> each.methods().isEmpty() || values.contains(each.name()));
    return new Build(protocols, defaults, skipped);
  }

  /** Reads the header alone, since loading a class needs all its supertypes. */
  private static boolean isInterface(String name, ClassLoader loader) throws IOException {
    try (InputStream file = loader.getResourceAsStream(name.replace('.', '/') + ".class")) {
      int access = new ClassReader(file).getAccess();
      return (access & (Opcodes.ACC_INTERFACE | Opcodes.ACC_ANNOTATION)) == Opcodes.ACC_INTERFACE;
    }
  }

  private static Configuration configuration(String factory, ClassLoader loader) {
    int dot = Math.max(0, factory.lastIndexOf('.'));
    try {
      Method method =
          loader.loadClass(factory.substring(0, dot)).getDeclaredMethod(factory.substring(dot + 1));
      method.setAccessible(true);
      return (Configuration) method.invoke(null);
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      throw new Mistake("--configuration %s is no static method that returns a Configuration: %s"
          .formatted(factory, e.getCause() == null ? e : e.getCause()));
    }
  }
}
