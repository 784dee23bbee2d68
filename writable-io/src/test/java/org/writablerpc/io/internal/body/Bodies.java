package org.writablerpc.io.internal.body;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.reflect.Type;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.function.Executable;
import org.writablerpc.io.Configuration;
import org.writablerpc.io.internal.bytes.ByteSink;
import org.writablerpc.io.internal.bytes.MemoryMeter;
import org.writablerpc.io.internal.types.Types;

/** Writes and reads bodies of one value. */
final class Bodies {
  /** More values than a record's codec handles by reflection. */
  static final int UNTIL_COMPOSED = 250;

  private Bodies() {}

  static Type generic(Class<?> raw, Type... arguments) {
    return Types.parameterized(raw, arguments);
  }

  static BodyCodec codec(Type type) {
    return codec(new Configuration(), type);
  }

  static BodyCodec codec(Configuration conf, Type... types) {
    return new Codecs(conf, Bodies.class.getClassLoader(), 256).body(List.of(types));
  }

  static byte[] write(BodyCodec codec, Object value) throws IOException {
    ByteSink sink = new ByteSink(16);
    codec.writeOne(sink, value);
    return sink.toByteArray();
  }

  static byte[] write(Type type, Object value) throws IOException {
    return write(codec(type), value);
  }

  static Object read(BodyCodec codec, byte[] body) throws IOException {
    return codec.readOne(body, 0, body.length, MemoryMeter.UNLIMITED);
  }

  static Object read(Type type, byte[] body) throws IOException {
    return read(codec(type), body);
  }

  static Object send(Type type, Object value) throws IOException {
    return send(new Configuration(), type, value);
  }

  /** Sends a value between two sides that share no codec, and checks that warming changes nothing. */
  static Object send(Configuration conf, Type type, Object value) throws IOException {
    BodyCodec sender = codec(conf, type);
    BodyCodec receiver = codec(conf, type);
    byte[] body = write(sender, value);
    byte[] echoed = write(sender, read(receiver, body));
    for (int i = 0; i < UNTIL_COMPOSED && body.length < 10_000; i++) {
      read(receiver, write(sender, value));
    }
    Object received = read(receiver, body);
    assertArrayEquals(body, write(sender, value));
    assertArrayEquals(echoed, write(sender, received));
    return received;
  }

  /** Parses hex pairs, in which quoted text stands for its ASCII bytes. */
  static byte[] bytes(String hex) {
    Matcher quoted = Pattern.compile("'([^']*)'").matcher(hex);
    String pairs =
        quoted.replaceAll(text -> HexFormat.of().formatHex(text.group(1).getBytes(US_ASCII)));
    return HexFormat.of().parseHex(pairs.replaceAll("\\s", ""));
  }

  static IOException assertFails(Executable action, String... messageParts) {
    return assertFails(IOException.class, action, messageParts);
  }

  static <T extends Throwable> T assertFails(
      Class<T> type, Executable action, String... messageParts) {
    T failure = assertThrows(type, action);
    for (String part : messageParts) {
      assertTrue(failure.getMessage().contains(part), failure.getMessage());
    }
    return failure;
  }
}
