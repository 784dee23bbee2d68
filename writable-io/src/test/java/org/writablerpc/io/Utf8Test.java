package org.writablerpc.io;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.io.Serialized.assertRefused;
import static org.writablerpc.io.Serialized.hex;
import static org.writablerpc.io.Serialized.input;
import static org.writablerpc.io.Serialized.reread;
import static org.writablerpc.io.Serialized.unhex;

import java.io.IOException;
import java.io.UTFDataFormatException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@SuppressWarnings("deprecation") // The class under test is deprecated.
class Utf8Test {
  @Test
  void encodesEachUtf16UnitOnItsOwn() throws IOException {
    UTF8 text = new UTF8("\0😀");

    assertEquals("00 07 00 ed a0 bd ed b8 80", hex(text));
    assertEquals("\0😀", reread(text, new UTF8("longer than the other")).toString());
    assertEquals(text, new UTF8(text));
  }

  @Test
  void readsTheOtherEncodingsOfNulAndOfSupplementaryCharacters() throws IOException {
    assertEquals("\0😀", UTF8.fromBytes(unhex("c0 80 f0 9f 98 80")));
  }

  @Test
  void writesAStringWholeUpToTheLimitOfItsPrefix() throws IOException {
    String longest = "x".repeat(65_535);
    DataOutputBuffer out = new DataOutputBuffer();

    assertEquals(65_535, UTF8.writeString(out, longest));

    assertEquals(longest, UTF8.readString(input(out.getData())));
    assertEquals(longest, new UTF8(longest).toString());
  }

  @Test
  void refusesALongerStringAndChangesNothing() {
    String tooLong = "é".repeat(32_768);
    DataOutputBuffer out = new DataOutputBuffer();
    UTF8 text = new UTF8("kept");

    assertRefused("65536 bytes", () -> UTF8.writeString(out, tooLong));
    assertThrows(IllegalArgumentException.class, () -> new UTF8(tooLong));
    assertThrows(IllegalArgumentException.class, () -> text.set(tooLong));

    assertEquals(0, out.getLength());
    assertEquals("kept", text.toString());
  }

  @ParameterizedTest
  @CsvSource({
    "c3 41, c341",
    "61 e2 82 41, e28241",
    "e2 41 82, e24182",
    "f0 41 98 80, f0419880",
    "f0 9f 90, f09f90",
    "f4 90 80 80, f4908080",
    "c1 81, c181",
    "ff 01 02 03 04 05 06, ff0102030405"
  })
  void showsTheBytesOfAMalformedSequence(String bytes, String shown) {
    String message = assertThrows(UTFDataFormatException.class, () -> UTF8.fromBytes(unhex(bytes)))
        .getMessage();

    assertTrue(message.endsWith(" " + shown), message);
  }

  @Test
  void skipPassesOverExactlyOneString() throws IOException {
    DataInputBuffer in = input("00 01 61 00 01 62");

    UTF8.skip(in);

    assertEquals("b", UTF8.readString(in));
  }
}
