package org.writablerpc.io.internal.body;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.writablerpc.io.internal.bytes.ByteSink;
import org.writablerpc.io.internal.bytes.ByteSource;
import org.writablerpc.io.internal.bytes.LimitExceededException;
import org.writablerpc.io.internal.bytes.VarInts;

class ByteSinkAndSourceTest {
  private static void writeAll(DataOutput out, long bits, String text) throws IOException {
    out.writeBoolean(bits < 0);
    out.writeByte((int) bits);
    out.writeShort((int) bits);
    out.writeChar((int) bits);
    out.writeInt((int) bits);
    out.writeLong(bits);
    out.writeFloat(Float.intBitsToFloat((int) bits));
    out.writeDouble(Double.longBitsToDouble(bits));
    out.writeUTF(text);
    out.writeUTF(text + '\0');
    out.writeBytes("one\rtwo\r\n\n" + text);
    out.writeChars(text);
  }

  private static List<Object> readAll(DataInput in) throws IOException {
    List<Object> values = new ArrayList<>(List.of(
        in.readBoolean(),
        in.readByte(),
        in.readUnsignedShort(),
        in.readChar(),
        in.readInt(),
        in.readLong(),
        in.readFloat(),
        in.readDouble(),
        in.readUTF(),
        in.readUTF()));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      values.add(line);
    }
    return values;
  }

  @Property(seed = "1", tries = 300)
  void agreeWithTheJdksDataStreams(@ForAll long bits, @ForAll String text) throws IOException {
    ByteArrayOutputStream expected = new ByteArrayOutputStream();
    writeAll(new DataOutputStream(expected), bits, text);
    ByteSink sink = new ByteSink(0);

    writeAll(sink, bits, text);

    assertArrayEquals(expected.toByteArray(), sink.toByteArray());
    assertEquals(
        readAll(new DataInputStream(new ByteArrayInputStream(expected.toByteArray()))),
        readAll(new ByteSource(sink.array(), 0, sink.size())));
  }

  @ParameterizedTest
  @ValueSource(chars = {0, 0x7f, 0x80, 0xff, 0x100, 0x141})
  void oneCharPastAsciiIsNoticedAtEveryPositionOfEveryLength(char odd) throws IOException {
    for (int length = 1; length <= 40; length++) {
      for (int at = 0; at < length; at++) {
        agreeWithTheJdksDataStreams(0, "a".repeat(at) + odd + "b".repeat(length - at - 1));
      }
    }
  }

  @Test
  void aWritePastTheLimitFailsBeforeTheArrayGrows() throws IOException {
    ByteSink sink = new ByteSink(16);
    sink.limit(10);
    sink.writeLong(1);

    assertThrows(LimitExceededException.class, () -> sink.writeInt(2));
    assertThrows(LimitExceededException.class, () -> sink.reserve(1L << 32));
    VarInts.write(sink, 200);

    assertEquals(10, sink.size());
    assertEquals(16, sink.array().length);
  }

  @Test
  void aLargeWriteAndAFewSmallOnesTakeLittleMoreThanTheyNeed() throws IOException {
    ByteSink sink = new ByteSink(64);

    sink.write(new byte[1_000_000]);
    sink.write(new byte[100]);

    assertTrue(sink.array().length < 1_010_000);
  }

  @Test
  void aSourceEndsAtItsLimitWhateverFollowsInTheArray() throws IOException {
    ByteSource source = new ByteSource(new byte[] {0, 1, 2, 3, 4, 5}, 1, 5);
    source.limit(4);

    assertThrows(EOFException.class, source::readInt);
    assertEquals(3, source.skipBytes(9));
    assertEquals(-1, source.read());
    source.limit(6);
    assertEquals(0x0405, source.readShort());
  }
}
