package org.writablerpc.io.internal.body;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.io.internal.body.Bodies.assertFails;
import static org.writablerpc.io.internal.body.Bodies.codec;
import static org.writablerpc.io.internal.body.Bodies.read;
import static org.writablerpc.io.internal.body.Bodies.send;
import static org.writablerpc.io.internal.body.Bodies.write;

import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Random nested types and values, whole and damaged. */
class CompactPropertiesTest {
  @Property(tries = 400, seed = "1")
  void everyNestedValueArrivesEqualAndInOrder(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    Samples samples = Samples.random(random, random.nextInt(5));
    BodyCodec sender = codec(Samples.conf(), samples.type());
    BodyCodec receiver = codec(Samples.conf(), samples.type());

    for (int i = 0; i < 20; i++) {
      Object value = samples.next(random);
      byte[] body = write(sender, value);
      Object received = read(receiver, body);
      assertEquals(value, received);
      assertArrayEquals(body, write(sender, received));
    }
  }

  @Property(tries = 25, seed = "2")
  void aBusyCodecGivesTheSameValues(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    Samples samples = Samples.random(random, 3);
    Object value = samples.next(random);

    assertEquals(value, send(Samples.conf(), samples.type(), value));
  }

  @Property(tries = 100, seed = "3")
  void aBodyThatIsCutShortOrTooLongIsRefused(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    Samples samples = Samples.random(random, 2);
    BodyCodec codec = codec(Samples.conf(), samples.type());
    byte[] body = write(codec, samples.next(random));

    for (int length = 0; length <= body.length + 2; length++) {
      byte[] resized = Arrays.copyOf(body, length);
      if (length != body.length) {
        assertFails(() -> read(codec, resized));
      }
    }
  }

  /** Without a checksum, damage may encode another good value. It must then be just that. */
  @Property(tries = 300, seed = "4")
  void damageGivesAnIoExceptionOrAValueOfTheDeclaredType(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    Samples samples = Samples.random(random, 3);
    BodyCodec codec = codec(Samples.conf(), samples.type());
    byte[] body = write(codec, samples.next(random));

    for (int i = 0; i < 60; i++) {
      byte[] damaged = body.clone();
      for (int count = 1 + random.nextInt(3); count > 0; count--) {
        damaged[random.nextInt(body.length)] =
            (byte) random.nextInt(random.nextBoolean() ? 256 : 26);
      }
      AtomicLong charged = new AtomicLong();
      Object received;
      try {
        received = codec.readOne(damaged, 0, damaged.length, charged::addAndGet);
      } catch (IOException refused) {
        assertNothingEscapedTheChecks(refused);
        continue;
      } finally {
        assertTrue(charged.get() < 200L * body.length, charged + " bytes for " + body.length);
      }
      byte[] again = write(codec, received);
      assertArrayEquals(again, write(codec, read(codec, again)));
    }
  }

  /** The engine's last resort also yields an IOException, and must not be what caught the damage. */
  private static void assertNothingEscapedTheChecks(IOException refused) {
    assertFalse(refused.getMessage().startsWith("Reading a value"), refused::toString);
    for (Throwable cause = refused; cause != null; cause = cause.getCause()) {
      assertFalse(cause instanceof Error, refused::toString);
    }
  }
}
