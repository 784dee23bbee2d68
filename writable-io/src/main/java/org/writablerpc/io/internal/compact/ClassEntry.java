package org.writablerpc.io.internal.compact;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.writablerpc.io.internal.bytes.ByteSink;
import org.writablerpc.io.internal.bytes.VarInts;

/** One of this side's classes as a body names it: a built-in tag, or its bytes in the table. */
public final class ClassEntry {
  /** How the payload of a named class is laid out. */
  public enum Kind {
    /** Named only as the component of an array. */
    COMPONENT(0, "an abstract type"),
    WRITABLE(1, "a Writable"),
    ENUM(2, "an enum"),
    ADAPTED(3, "an adapted type"),
    RECORD(4, "a record or plain class");

    private final int code;
    private final String description;

    Kind(int code, String description) {
      this.code = code;
      this.description = description;
    }

    static Kind of(int code) throws IOException {
      for (Kind kind : values()) {
        if (kind.code == code) {
          return kind;
        }
      }
      throw new IOException("The name table has an entry of the unknown kind " + code);
    }

    @Override
    public String toString() {
      return description;
    }
  }

  /**
   * A record component or field.
   *
   * @param tag the tag of its type if one byte says it all, else {@link Tags#CHECKSUM}
   * @param checksum the checksum of its type's text, or 0 where the tag is enough
   */
  public record Member(String name, int tag, int checksum) {
    public boolean hasTypeOf(Member other) {
      return tag == other.tag && checksum == other.checksum;
    }
  }

  private static final int NO_TAG = -1;

  /** From 1, and unique among the entries that can meet in one body; 0 if built in. */
  final int id;

  /** The built-in tag, or a negative number if the class needs the table. */
  final int tag;

  final byte[] bytes;
  private final Kind kind;
  private final String name;
  private final List<Member> members;

  private ClassEntry(int id, int tag, Kind kind, String name, List<Member> members) {
    this.id = id;
    this.tag = tag;
    this.kind = kind;
    this.name = name;
    this.members = members;
    this.bytes = encode();
  }

  /** Returns the entry of a class that has a tag of its own. */
  public static ClassEntry builtIn(int tag, Kind kind, String name) {
    return new ClassEntry(0, tag, kind, name, List.of());
  }

  /** Returns the entry of a class that is named in the table. */
  public static ClassEntry named(int id, Kind kind, String name, List<Member> members) {
    return new ClassEntry(id, NO_TAG, kind, name, members);
  }

  public Kind kind() {
    return kind;
  }

  public String name() {
    return name;
  }

  public List<Member> members() {
    return members;
  }

  private byte[] encode() {
    ByteSink out = new ByteSink(128);
    try {
      out.write(kind.code);
      Strings.write(out, name);
      if (kind == Kind.RECORD) {
        VarInts.write(out, members.size());
        for (Member member : members) {
          Strings.write(out, member.name());
          out.write(member.tag());
          if (member.tag() == Tags.CHECKSUM) {
            out.writeInt(member.checksum());
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }
}
