package org.writablerpc.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.writablerpc.io.ObjectWritable;

/** Over generated pairs of classes, {@code check} says "breaks" exactly where a call would fail. */
class CheckAgreesWithDecoderTest {
  private static final int PAIRS = 400;
  private static final List<String> NAMES = List.of("a", "b", "c", "d");

  /** A member's type, and two values of it, of which the first is zero or empty if there is such. */
  private record Kind(String type, String empty, String full) {}

  private static final List<Kind> KINDS = List.of(
      new Kind("int", "0", "7"),
      new Kind("Integer", "0", "7"),
      new Kind("long", "0L", "8L"),
      new Kind("boolean", "false", "true"),
      new Kind("String", "\"\"", "\"x\""),
      new Kind("int[]", "new int[0]", "new int[1]"),
      new Kind("Integer[]", "new Integer[0]", "new Integer[1]"),
      new Kind("List<String>", "List.of()", "List.of(\"x\")"),
      new Kind("Collection<String>", "List.of()", "List.of(\"x\")"),
      new Kind("List<? extends String>", "List.of()", "List.of(\"x\")"),
      new Kind("List<Long>", "List.of()", "List.of(1L)"),
      new Kind("Set<String>", "Set.of()", "Set.of(\"x\")"),
      new Kind("SortedSet<String>", "new TreeSet<>()", "new TreeSet<>(Set.of(\"x\"))"),
      new Kind("Map<String, Size>", "Map.of()", "Map.of(\"x\", Size.S)"),
      new Kind("Optional<String>", "Optional.empty()", "Optional.of(\"x\")"),
      new Kind("OptionalInt", "OptionalInt.empty()", "OptionalInt.of(1)"),
      new Kind("Size", "Size.S", "Size.M"),
      new Kind("Text", "new Text()", "new Text(\"x\")"),
      new Kind("Box<?>", "new Box<>(0)", "new Box<>(1)"),
      new Kind("Box<Number>", "new Box<>(0)", "new Box<>(1)"),
      new Kind("Box<Integer>", "new Box<>(0)", "new Box<>(1)"));

  private static final String COMMON = """
      import java.util.*;
      import org.writablerpc.io.Text;
      enum Size { S, M }
      record Box<T extends Number>(T content) {}
      @interface Nullable {}
      """;

  private record Member(String name, Kind kind, boolean nullable, String initializer) {
    String declaration() {
      return (nullable ? "@Nullable " : "") + kind.type + " " + name;
    }
  }

  private final Random random = new Random(20270104);

  @TempDir
  Path folder;

  @Test
  void theyAgreeOnWhatBreaksAndOnWhatAMissingMemberReadsAs() throws Exception {
    StringBuilder old = new StringBuilder(COMMON);
    StringBuilder next = new StringBuilder(COMMON);
    for (int i = 0; i < PAIRS; i++) {
      List<Member> members =
          NAMES.stream().filter(name -> random.nextBoolean()).map(this::member).toList();
      old.append(source(i, members));
      next.append(source(i, changed(members)));
    }
    String oldBuild = CheckTest.compile(folder, "old", old.toString());
    String nextBuild = CheckTest.compile(folder, "next", next.toString());

    List<String> report = Outcome.of("check", oldBuild, nextBuild).out().lines().toList();

    int broken = 0;
    int defaults = 0;
    try (URLClassLoader before = loaderOf(oldBuild);
        URLClassLoader after = loaderOf(nextBuild)) {
      for (int i = 0; i < PAIRS; i++) {
        String name = "Value" + i;
        Object readByNext = send(before.loadClass(name), after.loadClass(name));
        Object readByOld = send(after.loadClass(name), before.loadClass(name));
        List<String> lines =
            report.stream().filter(line -> line.contains(" " + name + ".")).toList();
        boolean breaks = lines.stream().anyMatch(line -> line.startsWith("breaks"));
        assertEquals(readByNext == null || readByOld == null, breaks, name + ": " + lines);
        broken += breaks ? 1 : 0;
        defaults +=
            assertNotes(lines, "added", before.loadClass(name), after.loadClass(name), readByNext);
        defaults +=
            assertNotes(lines, "removed", after.loadClass(name), before.loadClass(name), readByOld);
      }
    }
    assertTrue(broken > PAIRS / 5 && broken < PAIRS * 4 / 5, broken + " pairs break");
    assertTrue(defaults > PAIRS / 4, defaults + " defaults were compared");
  }

  /** Each member that only the reader has gets a note, which says what the decoder gave it. */
  private static int assertNotes(
      List<String> lines, String change, Class<?> sender, Class<?> reader, Object read)
      throws IllegalAccessException {
    List<String> sent =
        Stream.of(sender.getDeclaredFields()).map(Field::getName).toList();
    int compared = 0;
    for (Field field : reader.getDeclaredFields()) {
      if (!sent.contains(field.getName())) {
        String start = "note: %s.%s is %s; ".formatted(reader.getName(), field.getName(), change);
        String note =
            lines.stream().filter(line -> line.startsWith(start)).findAny().orElseThrow();
        field.setAccessible(true);
        String outcome =
            read == null ? "refuses the value" : "reads it as " + inWords(field.get(read));
        assertTrue(note.endsWith(outcome), note + ", but the decoder " + outcome);
        compared += read == null ? 0 : 1;
      }
    }
    return compared;
  }

  private static String inWords(Object value) {
    if (value == null
        || value instanceof Number
        || value instanceof Boolean
        || value instanceof Enum) {
      return String.valueOf(value);
    } else if (value instanceof String) {
      return "\"" + value + "\"";
    }
    boolean empty = value.getClass().isArray()
        ? Array.getLength(value) == 0
        : value.toString().matches("|\\[]|\\{}|Optional(Int)?\\.empty");
    return empty ? "empty" : "what its constructor gives it";
  }

  private Member member(String name) {
    Kind kind = KINDS.get(random.nextInt(KINDS.size()));
    String initializer =
        List.of("", "", " = " + kind.empty, " = " + kind.full).get(random.nextInt(4));
    return new Member(name, kind, random.nextInt(4) == 0, initializer);
  }

  private List<Member> changed(List<Member> members) {
    List<Member> result = new ArrayList<>();
    for (String name : NAMES) {
      Optional<Member> known =
          members.stream().filter(each -> each.name.equals(name)).findAny();
      int draw = random.nextInt(10);
      if (known.isEmpty() ? draw < 3 : draw == 0) {
        result.add(member(name));
      } else if (known.isPresent() && draw == 1) {
        // Its neighbour in the list often travels alike.
        Kind neighbour = KINDS.get((KINDS.indexOf(known.get().kind) + 1) % KINDS.size());
        result.add(new Member(name, neighbour, false, ""));
      } else if (known.isPresent() && draw > 3) {
        result.add(known.get());
      }
    }
    Collections.shuffle(result, random);
    return result;
  }

  /** A record or a plain class, with a method that makes a sample, and a protocol that uses it. */
  private String source(int index, List<Member> members) {
    String template = random.nextBoolean()
        ? "record Value#(%s) { static Value# sample() { return new Value#(%s); } }"
            .formatted(
                join(members, Member::declaration, ", "),
                join(members, each -> each.kind.full, ", "))
        : "class Value# { %s static Value# sample() { Value# v = new Value#(); %s return v; } }"
            .formatted(
                join(members, each -> each.declaration() + each.initializer + ";", " "),
                join(members, each -> "v." + each.name + " = " + each.kind.full + ";", " "));
    return (template + " interface Protocol# { Value# echo(Value# value); }\n")
        .replace("#", "" + index);
  }

  private static String join(List<Member> members, Function<Member, String> spell, String between) {
    return members.stream().map(spell).collect(Collectors.joining(between));
  }

  private static URLClassLoader loaderOf(String build) throws IOException {
    return new URLClassLoader(
        new URL[] {Path.of(build).toUri().toURL()}, Wrpc.class.getClassLoader());
  }

  /** Returns what the reader makes of the sender's sample, or null if it refuses it. */
  private static Object send(Class<?> sender, Class<?> reader) throws Exception {
    Method sample = sender.getDeclaredMethod("sample");
    sample.setAccessible(true);
    byte[] body =
        ObjectWritable.writeCompact(new Object[] {sample.invoke(null)}, List.of(sender), null);
    try {
      return ObjectWritable.readCompact(body, List.of(reader), null)[0];
    } catch (IOException refused) {
      return null;
    }
  }
}
