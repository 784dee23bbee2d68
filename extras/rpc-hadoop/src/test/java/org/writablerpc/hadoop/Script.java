package org.writablerpc.hadoop;

import java.io.ByteArrayOutputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.io.ObjectWritable;
import org.apache.hadoop.io.WritableUtils;

/** Writes the bytes of a value, which need not be those that any Writable would write. */
@FunctionalInterface
interface Script {
  // The numbers under which every one of Hadoop's maps knows these classes.
  int MAP_ID = -121;
  int NULL_ID = -119;
  int OBJECT_ID = -118;

  void write(DataOutput out) throws IOException;

  default Script then(Script next) {
    return out -> {
      write(out);
      next.write(out);
    };
  }

  default Script times(int count) {
    return out -> {
      for (int i = 0; i < count; i++) {
        write(out);
      }
    };
  }

  default byte[] bytes() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    write(new DataOutputStream(bytes));
    return bytes.toByteArray();
  }

  /** These bytes as a CompressedWritable holds them. */
  default Script deflated() {
    return out -> {
      ByteArrayOutputStream packed = new ByteArrayOutputStream();
      try (OutputStream zlib = new DeflaterOutputStream(packed)) {
        write(new DataOutputStream(zlib));
      }
      sized(packed.toByteArray()).write(out);
    };
  }

  /** These bytes as a compressed byte array. */
  default Script gzipped() {
    return out -> {
      ByteArrayOutputStream packed = new ByteArrayOutputStream();
      try (OutputStream gzip = new GZIPOutputStream(packed)) {
        write(new DataOutputStream(gzip));
      }
      sized(packed.toByteArray()).write(out);
    };
  }

  static Script sized(byte[] bytes) {
    return ints(bytes.length).then(out -> out.write(bytes));
  }

  static Script ints(int... values) {
    return out -> {
      for (int value : values) {
        out.writeInt(value);
      }
    };
  }

  static Script vInt(int value) {
    return out -> WritableUtils.writeVInt(out, value);
  }

  static Script strings(String... strings) {
    return out -> {
      for (String string : strings) {
        out.writeUTF(string);
      }
    };
  }

  static Script zeros(int mebibytes) {
    return out -> {
      byte[] zeros = new byte[1 << 20];
      for (int i = 0; i < mebibytes; i++) {
        out.write(zeros);
      }
    };
  }

  static Script object(Object value) {
    return new ObjectWritable(value)::write;
  }

  /** A map with one entry, whose value is of a class that every map knows. */
  static Script map(int id, Script value) {
    return out -> {
      out.writeByte(0);
      entry(id, value).write(out);
    };
  }

  /** A map with one entry, whose value is of a class that the map names. */
  static Script map(String className, Script value) {
    return out -> {
      out.writeByte(1);
      out.writeByte(1);
      out.writeUTF(className);
      entry(1, value).write(out);
    };
  }

  private static Script entry(int id, Script value) {
    return ints(1)
        .then(out -> out.write(new byte[] {(byte) NULL_ID, (byte) id}))
        .then(value);
  }
}
