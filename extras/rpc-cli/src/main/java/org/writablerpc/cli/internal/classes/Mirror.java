package org.writablerpc.cli.internal.classes;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.URLClassLoader;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.writablerpc.cli.internal.text.Mistake;
import org.writablerpc.cli.internal.text.Names;
import org.writablerpc.core.builtin.Member;
import org.writablerpc.core.builtin.MethodDescription;
import org.writablerpc.core.builtin.ProtocolDescription;
import org.writablerpc.core.builtin.TypeDescription;
import org.writablerpc.core.builtin.TypeDescription.Kind;
import org.writablerpc.io.Configuration;
import org.writablerpc.io.internal.declared.ClassLayout;

/** The classes of one protocol: those on the user's class path, and stand-ins for the others. */
public final class Mirror extends URLClassLoader {
  private final ProtocolDescription protocol;
  private final Map<String, TypeDescription> types = new LinkedHashMap<>();
  private final List<String> suppliedNames;
  private final boolean carriesValues;
  private int declared;

  public Mirror(ProtocolDescription protocol, ClassPath supplied) {
    this(protocol, supplied, true);
  }

  /** Returns classes that serve only as types, so that a Writable can have a stand-in too. */
  public static Mirror ofOutlines(ProtocolDescription protocol) {
    return new Mirror(protocol, new ClassPath(List.of()), false);
  }

  private Mirror(ProtocolDescription protocol, ClassPath supplied, boolean carriesValues) {
    super(supplied.urls(), ClassPath.LIBRARY);
    this.protocol = protocol;
    this.carriesValues = carriesValues;
    protocol.types().forEach(type -> types.put(type.name(), type));
    suppliedNames = supplied.classNames();
  }

  /** The classes that the server described. */
  public Set<String> describedNames() {
    return types.keySet();
  }

  /** The classes on the user's class path. */
  public List<String> suppliedNames() {
    return suppliedNames;
  }

  /** Returns a method as the only one of a new interface, so that no other's types are needed. */
  public Method declare(MethodDescription method) {
    // Messages about a call name the interface by its simple name.
    String name =
        "mirror%d.%s".formatted(declared++, Names.simple(protocol.name()).replaceAll("\\W", "_"));
    return define(name, ClassFiles.protocol(name, protocol, method)).getMethods()[0];
  }

  /** Returns a field of each member's type, in a new class that has those type parameters. */
  public List<Field> declareFields(List<Member> typeParameters, List<Member> members) {
    String name = "mirror%d.Fields".formatted(declared++);
    List<Member> numbered = IntStream.range(0, members.size())
        .mapToObj(i -> new Member("member" + i, members.get(i).type()))
        .toList();
    TypeDescription holder =
        new TypeDescription(name, Kind.RECORD, typeParameters, List.of(), numbered, List.of());
    return ClassLayout.stateOf(define(name, ClassFiles.standIn(holder, types)), false);
  }

  /** Admits what was supplied or described, and has the stand-ins of adapted types travel as those do. */
  public Configuration configuration() {
    Configuration conf = new Configuration();
    conf.setClassLoader(this);
    suppliedNames.stream()
        .filter(name -> name.contains("."))
        .map(name -> name.substring(0, name.lastIndexOf('.')))
        .distinct()
        .forEach(conf::allowPackage);
    for (TypeDescription type : types.values()) {
      try {
        Class<?> loaded = loadClass(type.name());
        if (StandIn.Adapted.class.isAssignableFrom(loaded)) {
          adapt(
              conf,
              loaded.asSubclass(StandIn.Adapted.class),
              StandIn.Adapted.field(loaded).getType());
        } else if (loaded.getClassLoader() == this) {
          conf.allow(loaded);
        }
      } catch (ClassNotFoundException | LinkageError | Mistake missing) {
        // A method that needs the type fails with the same words, and the others work.
      }
    }
    return conf;
  }

  @SuppressWarnings("unchecked") // The field has the wire type, which may be primitive.
  private static <T extends StandIn.Adapted, W> void adapt(
      Configuration conf, Class<T> type, Class<W> wire) {
    conf.adapt(
        type,
        wire,
        adapted -> (W) adapted.unwrap(),
        value -> type.cast(StandIn.Adapted.wrap(type, value)));
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    TypeDescription type = types.get(name);
    boolean supplied = findResource(JvmTypes.internal(name) + ".class") != null;
    // The real class of an adapted type is of no use without the server's adapter.
    if (type == null || (supplied && type.kind() != Kind.ADAPTED)) {
      return super.findClass(name);
    } else if (type.kind() == Kind.WRITABLE && carriesValues) {
      throw new Mistake(
          name
              + " is a Writable, whose bytes only its own class knows; name its jar or folder with --classpath");
    }
    return define(name, ClassFiles.standIn(type, types));
  }

  private Class<?> define(String name, byte[] file) {
    return defineClass(name, file, 0, file.length);
  }
}
