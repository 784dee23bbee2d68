package org.writablerpc.io.internal.declared;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.writablerpc.io.UTF8;

/**
 * What a class file knows and reflection does not: its string constants, and those annotations of
 * its fields that are not kept at run time, such as Kotlin's and JetBrains' {@code @Nullable}. The
 * layout is that of chapter 4 of the JVM specification.
 */
final class ClassFile {
  private static final int UTF8 = 1;
  private static final int LONG = 5;
  private static final int DOUBLE = 6;

  /** The size of each other kind of constant, by its tag. */
  private static final int[] CONSTANT_BYTES = {
    0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2
  };

  private final Map<Integer, String> strings = new HashMap<>();
  private final Map<String, List<String>> annotations = new HashMap<>();

  private ClassFile() {}

  /** Reads the file of a class. If it has none that can be read, nothing is known. */
  static ClassFile of(Class<?> type) {
    ClassFile file = new ClassFile();
    try (InputStream in =
        type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
      if (in != null) {
        file.read(new DataInputStream(new ByteArrayInputStream(in.readAllBytes())));
      }
      return file;
    } catch (IOException | RuntimeException unreadable) {
      return new ClassFile();
    }
  }

  boolean hasConstant(String text) {
    return strings.containsValue(text);
  }

  /** Returns the names of the annotations on a field, or on its type as a whole. */
  List<String> annotationsOf(String field) {
    return annotations.getOrDefault(field, List.of());
  }

  private void read(DataInputStream in) throws IOException {
    in.skipNBytes(8); // The magic number and the version.
    int constants = in.readUnsignedShort();
    for (int i = 1; i < constants; i++) {
      int tag = in.readUnsignedByte();
      if (tag == UTF8) {
        strings.put(i, in.readUTF());
      } else {
        in.skipNBytes(CONSTANT_BYTES[tag]);
        i += tag == LONG || tag == DOUBLE ? 1 : 0;
      }
    }
    in.skipNBytes(6); // The flags, the class and its superclass.
    in.skipNBytes(2L * in.readUnsignedShort()); // Its interfaces.
    for (int fields = in.readUnsignedShort(); fields > 0; fields--) {
      readField(in);
    }
  }

  private void readField(DataInputStream in) throws IOException {
    in.skipNBytes(2); // The flags.
    List<String> found = new ArrayList<>();
    annotations.put(readString(in), found);
    in.skipNBytes(2); // The descriptor.
    for (int attributes = in.readUnsignedShort(); attributes > 0; attributes--) {
      String name = readString(in);
      int length = in.readInt();
      if (name.matches("Runtime(Inv|V)isible(Type)?Annotations")) {
        readAnnotations(in, name.contains("Type"), found);
      } else {
        in.skipNBytes(length);
      }
    }
  }

  private void readAnnotations(DataInputStream in, boolean onTypes, List<String> found)
      throws IOException {
    for (int count = in.readUnsignedShort(); count > 0; count--) {
      // The low byte is the length of a path into the type, as to an argument or a component.
      int steps = onTypes ? in.readUnsignedShort() & 0xff : 0;
      in.skipNBytes(2L * steps);
      String descriptor = readAnnotation(in);
      if (steps == 0) {
        found.add(descriptor.substring(1, descriptor.length() - 1).replace('/', '.'));
      }
    }
  }

  private String readAnnotation(DataInputStream in) throws IOException {
    String descriptor = readString(in);
    for (int elements = in.readUnsignedShort(); elements > 0; elements--) {
      in.skipNBytes(2); // The element's name.
      skipElementValue(in);
    }
    return descriptor;
  }

  private void skipElementValue(DataInputStream in) throws IOException {
    switch (in.readUnsignedByte()) {
      case 'e' -> in.skipNBytes(4);
      case '@' -> readAnnotation(in);
      case '[' -> {
        for (int count = in.readUnsignedShort(); count > 0; count--) {
          skipElementValue(in);
        }
      }
      default -> in.skipNBytes(2);
    }
  }

  private String readString(DataInputStream in) throws IOException {
    return strings.getOrDefault(in.readUnsignedShort(), "");
  }
}
