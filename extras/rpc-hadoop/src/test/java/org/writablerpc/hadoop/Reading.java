package org.writablerpc.hadoop;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.ArrayPrimitiveWritable;
import org.apache.hadoop.io.ArrayWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.CompressedWritable;
import org.apache.hadoop.io.EnumSetWritable;
import org.apache.hadoop.io.GenericWritable;
import org.apache.hadoop.io.MapWritable;
import org.apache.hadoop.io.ObjectWritable;
import org.apache.hadoop.io.SortedMapWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.TwoDArrayWritable;
import org.apache.hadoop.io.UTF8;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.token.Token;

/** The ways in which an application's {@code readFields} hands its input to Hadoop's classes. */
enum Reading {
  OBJECT,
  OBJECT_WITH_STATIC_CONF,
  STRING_THEN_OBJECT,
  MAP,
  SORTED_MAP,
  ARRAY,
  TABLE,
  GENERIC,
  ENUM_SET,
  ENUM_SET_WITH_STATIC_CONF,
  COMPRESSED,
  COMPRESSED_AND_USED,
  STRINGS,
  NUMBERS,
  TEXT,
  TEXT_STRING,
  SAFE_STRING,
  INT_STRING,
  STRING_ARRAY,
  GZIP,
  BYTES,
  PRIMITIVES,
  TOKEN,
  CREDENTIALS,
  OWN_BYTES,
  OWN_VINT_BYTES,
  OWN_STRINGS,
  OPTIONAL_OWN_BYTES,
  OWN_BYTES_IF_MARKED,
  INTS,
  CHECKED_THEN_OWN_BYTES;

  static final int MAGIC = 0x7eadbeef;

  private static final Configuration CONF = new Configuration(false);

  @SuppressWarnings("deprecation") // Old applications use UTF8.
  Object read(DataInput in) throws IOException {
    return switch (this) {
      case OBJECT -> ObjectWritable.readObject(in, null);
      case OBJECT_WITH_STATIC_CONF -> ObjectWritable.readObject(in, CONF);
      case STRING_THEN_OBJECT -> List.of(UTF8.readString(in), OBJECT.read(in));
      case MAP -> filled(new MapWritable(), in);
      case SORTED_MAP -> filled(new SortedMapWritable<Text>(), in);
      case ARRAY -> filled(new ArrayWritable(ObjectWritable.class), in).get();
      case TABLE -> filled(new TwoDArrayWritable(ObjectWritable.class), in).get();
      case GENERIC -> filled(new Either(), in).get();
      case ENUM_SET ->
        filled(new EnumSetWritable<>(EnumSet.of(TimeUnit.DAYS)), in).get();
      case ENUM_SET_WITH_STATIC_CONF -> {
        EnumSetWritable<?> set = new EnumSetWritable<>(EnumSet.of(TimeUnit.DAYS));
        set.setConf(CONF);
        yield filled(set, in).get();
      }
      case COMPRESSED -> filled(new Packed(), in);
      case COMPRESSED_AND_USED -> filled(new Packed(), in).content();
      case STRINGS ->
        List.of(
            in.readUTF(),
            UTF8.readString(in),
            filled(new UTF8(), in),
            in.readInt(),
            WritableUtils.readString(in));
      case NUMBERS -> List.of(in.readInt(), WritableUtils.readVInt(in), in.readLong());
      case TEXT -> filled(new Text(), in);
      case TEXT_STRING -> Text.readString(in);
      case SAFE_STRING -> WritableUtils.readStringSafely(in, Integer.MAX_VALUE);
      case INT_STRING -> WritableUtils.readString(in);
      case STRING_ARRAY -> WritableUtils.readStringArray(in);
      case GZIP -> WritableUtils.readCompressedByteArray(in);
      case BYTES -> filled(new BytesWritable(), in);
      case PRIMITIVES -> filled(new ArrayPrimitiveWritable(), in).get();
      case TOKEN -> filled(new Token<>(), in).getIdentifier();
      case CREDENTIALS -> filled(new Credentials(), in).numberOfSecretKeys();
      case OWN_BYTES -> bytes(in, in.readInt());
      case OWN_VINT_BYTES -> bytes(in, WritableUtils.readVInt(in));
      case OWN_STRINGS -> {
        String[] strings = new String[in.readInt()];
        for (int i = 0; i < strings.length; i++) {
          strings[i] = Text.readString(in);
        }
        yield strings;
      }
      case OPTIONAL_OWN_BYTES -> {
        try {
          yield OWN_BYTES.read(in);
        } catch (EOFException olderVersion) {
          yield "absent";
        }
      }
      case OWN_BYTES_IF_MARKED -> in.readInt() == MAGIC ? OWN_BYTES.read(in) : "absent";
      case INTS -> {
        int[] values = new int[in.readByte()];
        for (int i = 0; i < values.length; i++) {
          values[i] = in.readInt();
        }
        yield values;
      }
      case CHECKED_THEN_OWN_BYTES -> {
        int magic = in.readInt();
        int issued = in.readInt();
        int expires = in.readInt();
        if (magic != MAGIC || expires <= issued) {
          throw new IOException("the header is wrong");
        }
        yield OWN_BYTES.read(in);
      }
    };
  }

  private static <T extends Writable> T filled(T value, DataInput in) throws IOException {
    value.readFields(in);
    return value;
  }

  private static byte[] bytes(DataInput in, int length) throws IOException {
    if (length < 0) {
      throw new IOException("the length is negative");
    }
    byte[] bytes = new byte[length];
    in.readFully(bytes);
    return bytes;
  }

  /** What a handler sees when it looks all through a value. */
  static String describe(Object value) {
    if (value instanceof ObjectWritable object) {
      return describe(object.get());
    } else if (value instanceof Packed packed) {
      return describe(packed.content());
    } else if (value instanceof Map<?, ?> map) {
      return describe(map.values().toArray());
    } else if (value instanceof ArrayWritable array) {
      return describe(array.get());
    } else if (value instanceof Object[] array) {
      return Arrays.stream(array).map(Reading::describe).toList().toString();
    }
    String inBrackets = Arrays.deepToString(new Object[] {value});
    return inBrackets.substring(1, inBrackets.length() - 1);
  }

  /** A union that has an ObjectWritable among its types. */
  static final class Either extends GenericWritable {
    @Override
    @SuppressWarnings("unchecked")
    protected Class<? extends Writable>[] getTypes() {
      return (Class<? extends Writable>[]) new Class<?>[] {ObjectWritable.class};
    }
  }

  /** Holds one value, which it reads in the way that its bytes name. */
  static final class Packed extends CompressedWritable {
    private Script script;
    private Object content;

    Packed() {}

    Packed(Reading reading, Script value) {
      script = reading.of(value);
    }

    Object content() {
      ensureInflated();
      return content;
    }

    @Override
    protected void writeCompressed(DataOutput out) throws IOException {
      script.write(out);
    }

    @Override
    protected void readFieldsCompressed(DataInput in) throws IOException {
      content = readChosen(in);
    }
  }

  /** The bytes of a value, after the name that has {@link #readChosen} read them in this way. */
  Script of(Script value) {
    return out -> {
      out.writeUTF(name());
      value.write(out);
    };
  }

  static Object readChosen(DataInput in) throws IOException {
    return valueOf(in.readUTF()).read(in);
  }
}
