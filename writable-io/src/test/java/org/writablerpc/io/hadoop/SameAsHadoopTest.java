package org.writablerpc.io.hadoop;

import static net.jqwik.api.EdgeCasesMode.NONE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.writablerpc.io.hadoop.Twins.stream;
import static org.writablerpc.io.hadoop.Twins.streamed;

import java.io.DataInput;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.writablerpc.io.DataInputBuffer;
import org.writablerpc.io.DataOutputBuffer;
import org.writablerpc.io.ObjectWritable;
import org.writablerpc.io.Text;
import org.writablerpc.io.Writable;
import org.writablerpc.io.WritableComparable;
import org.writablerpc.io.WritableComparator;
import org.writablerpc.io.WritableUtils;
import org.writablerpc.io.internal.bytes.ByteSink;
import org.writablerpc.io.internal.bytes.ByteSource;

/** Every type against the real Hadoop: bytes, reading, hash, text and order. */
class SameAsHadoopTest {
  @Provide
  Arbitrary<Twins> keys() {
    return Values.keys();
  }

  @Provide
  Arbitrary<Twins> maps() {
    return Arbitraries.oneOf(Values.maps(1), Values.sortedMaps(1));
  }

  @Provide
  Arbitrary<Twins> otherContainers() {
    return Arbitraries.oneOf(
        Values.arrays(),
        Values.twoDArrays(),
        Values.primitiveArrayWritables(),
        Values.enumSets(),
        Subclasses.generics(),
        Subclasses.versioned());
  }

  @Provide
  Arbitrary<Twins> objects() {
    return Values.objects();
  }

  @Provide
  Arbitrary<Twins> compressed() {
    return Subclasses.compressed();
  }

  @Provide
  Arbitrary<List<Twins>> keysOfOneType() {
    return Arbitraries.of(Values.keyTypes()).flatMap(type -> type.list().ofSize(4));
  }

  @Property(seed = "1", tries = 2000)
  void keysHaveHadoopsBytesHashAndText(@ForAll("keys") Twins key) throws IOException {
    assertInterchangeable(key);
    assertEquals(key.theirs().hashCode(), key.ours().hashCode());
    assertEquals(key.theirs().toString(), key.ours().toString());
  }

  @Property(seed = "2", tries = 200, edgeCases = NONE)
  void mapsHaveHadoopsBytesAndHash(@ForAll("maps") Twins map) throws IOException {
    assertInterchangeable(map);
    assertEquals(map.theirs().hashCode(), map.ours().hashCode());
    assertEquals(map.ours(), WritableUtils.clone(map.ours(), null));
  }

  @Property(seed = "3", tries = 500, edgeCases = NONE)
  void otherContainersHaveHadoopsBytes(@ForAll("otherContainers") Twins container)
      throws IOException {
    assertInterchangeable(container);
  }

  @Property(seed = "4", tries = 400, edgeCases = NONE)
  void objectWritablesHaveHadoopsBytes(@ForAll("objects") Twins object) throws IOException {
    assertInterchangeable(object);
  }

  @Property(seed = "5", tries = 200, edgeCases = NONE)
  void compactArraysHaveHadoopsBytes(@ForAll("objects") Twins object) throws IOException {
    var ours = (ObjectWritable) object.ours();
    var theirs = (org.apache.hadoop.io.ObjectWritable) object.theirs();

    byte[] expected = streamed(out -> org.apache.hadoop.io.ObjectWritable.writeObject(
        out, theirs.get(), theirs.getDeclaredClass(), Twins.HADOOP_CONF, true));
    ObjectWritable read = new ObjectWritable();
    read.readFields(stream(expected));

    assertArrayEquals(
        expected,
        streamed(out ->
            ObjectWritable.writeObject(out, ours.get(), ours.getDeclaredClass(), null, true)));
    assertArrayEquals(streamed(ours::write), streamed(read::write));
  }

  @Property(seed = "6", tries = 100)
  void compressedValuesInflateOnTheOtherSide(@ForAll("compressed") Twins value) throws IOException {
    assertInterchangeable(value);
    var ours = new Subclasses.OurCompressed();
    var theirs = new Subclasses.TheirCompressed();

    ours.readFields(stream(streamed(value.theirs()::write)));
    theirs.readFields(stream(streamed(value.ours()::write)));

    String expected = new Text(((Subclasses.OurCompressed) value.ours()).text()).toString();
    assertEquals(expected, ours.text());
    assertEquals(expected, theirs.text());
  }

  @Property(seed = "7", tries = 1500)
  void keysHaveHadoopsOrderAsObjectsAndAsBytes(@ForAll("keysOfOneType") List<Twins> keys)
      throws IOException {
    WritableComparator ours =
        WritableComparator.get(keys.get(0).ours().getClass().asSubclass(WritableComparable.class));
    var theirs = org.apache.hadoop.io.WritableComparator.get(
        keys.get(0).theirs().getClass().asSubclass(org.apache.hadoop.io.WritableComparable.class));
    for (Twins a : keys) {
      for (Twins b : keys) {
        byte[] left = padded(a, 3);
        byte[] right = padded(b, 0);

        int expected = theirs.compare(a.theirs(), b.theirs());

        assertEquals(expected, ours.compare(a.ours(), b.ours()));
        assertEquals(expected, ours.compare(left, 3, left.length - 6, right, 0, right.length));
        assertEquals(expected, theirs.compare(left, 3, left.length - 6, right, 0, right.length));
        assertEquals(expected == 0, a.ours().equals(b.ours()));
      }
    }
  }

  private static byte[] padded(Twins key, int padding) throws IOException {
    byte[] noise = new byte[padding];
    Arrays.fill(noise, (byte) 0xa5);
    return streamed(out -> {
      out.write(noise);
      key.ours().write(out);
      out.write(noise);
    });
  }

  /** Checks our three kinds of output and input, and that Hadoop reads what we wrote. */
  private static void assertInterchangeable(Twins twins) throws IOException {
    byte[] expected = streamed(twins.theirs()::write);
    DataOutputBuffer buffer = new DataOutputBuffer();
    twins.ours().write(buffer);
    ByteSink sink = new ByteSink(0);
    twins.ours().write(sink);
    assertArrayEquals(expected, streamed(twins.ours()::write));
    assertArrayEquals(expected, Arrays.copyOf(buffer.getData(), buffer.size()));
    assertArrayEquals(expected, sink.toByteArray());

    var theirs = twins.newTheirs().get();
    DataInputStream theirInput = stream(sink.toByteArray());
    theirs.readFields(theirInput);
    assertEquals(0, theirInput.available());
    assertArrayEquals(expected, streamed(theirs::write));

    DataInputBuffer input = new DataInputBuffer();
    input.reset(expected, expected.length);
    Writable reused = twins.newOurs().get();
    for (DataInput in :
        List.<DataInput>of(stream(expected), input, new ByteSource(expected, 0, expected.length))) {
      reused.readFields(in);
      assertEquals(0, ((InputStream) in).available());
      assertArrayEquals(expected, streamed(reused::write));
    }
  }
}
