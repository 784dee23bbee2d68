package org.writablerpc.hadoop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.writablerpc.hadoop.Failures.assertMentions;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.io.MapWritable;
import org.apache.hadoop.io.ObjectWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.writablerpc.io.internal.classes.CodecExtension;
import org.writablerpc.server.RpcServer;

/** What Hadoop's containers may bring, and what their unchecked lengths may cost. */
class AllowListTest {
  private static final AtomicBoolean strangerWasRead = new AtomicBoolean();

  @AutoClose
  private final Rig rig = new Rig();

  /** No signature reaches it. */
  public static class Stranger implements Writable {
    @Override
    public void write(DataOutput out) {}

    @Override
    public void readFields(DataInput in) {
      strangerWasRead.set(true);
    }
  }

  /** No signature reaches it, but a test allows it. */
  public static final class Guest implements Writable {
    @Override
    public void write(DataOutput out) {}

    @Override
    public void readFields(DataInput in) {}
  }

  private static MapWritable mapOf(Writable value) {
    MapWritable map = new MapWritable();
    map.put(new Text("key"), value);
    return map;
  }

  @ParameterizedTest
  @EnumSource(names = {"HADOOP_TO_US", "US_TO_US", "US_TO_US_NATIVELY"})
  void strangerIsRefusedWhereverItHides(Pairing pairing) throws IOException {
    Depot depot = rig.depot(pairing);
    Writable stranger = new Stranger();

    for (Writable value : List.of(
        stranger,
        mapOf(stranger),
        mapOf(mapOf(stranger)),
        new ObjectWritable(stranger),
        mapOf(new ObjectWritable(stranger)))) {
      assertMentions(
          assertThrows(IOException.class, () -> depot.echo(value)),
          "allow(" + Stranger.class.getCanonicalName());
    }
    assertFalse(strangerWasRead.get());
    assertEquals(3, depot.add(1, 2));
  }

  @ParameterizedTest
  @EnumSource(names = {"HADOOP_TO_US", "US_TO_US", "US_TO_US_NATIVELY"})
  void objectWritableBringsWhatIsBuiltIn(Pairing pairing) throws IOException {
    Depot depot = rig.depot(pairing);

    for (Object value : List.of("text", new Text("text"), TimeUnit.DAYS)) {
      assertEquals(value, ((ObjectWritable) depot.echo(new ObjectWritable(value))).get());
    }
    assertNull(((ObjectWritable) depot.echo(new ObjectWritable(Text.class, null))).get());
  }

  @Test
  void allowedClassArrivesInAMap() throws IOException {
    RpcServer server = rig.start(RpcServer.builder()
        .wire(new HadoopIpc())
        .configuration(new org.writablerpc.io.Configuration().allow(Guest.class))
        .register(Depot.class, new SimpleDepot()));
    Depot depot = rig.connect(Pairing.HADOOP_TO_US, Depot.class, server.address(), null);

    assertInstanceOf(Guest.class, depot.echo(mapOf(new Guest())).get(new Text("key")));
  }

  /** Looks up a class that no peer named, as a logger or a parser would. */
  public static final class Curious implements Depot.Parcel {
    @Override
    public void write(DataOutput out) {}

    @Override
    public void readFields(DataInput in) throws IOException {
      if (ServiceLoader.load(CodecExtension.class).findFirst().isEmpty()) {
        throw new IOException("the service is hidden");
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"HADOOP_TO_US", "US_TO_US", "US_TO_US_NATIVELY"})
  void libraryThatAWritableUsesStillFindsItsClasses(Pairing pairing) throws IOException {
    assertEquals(1, rig.depot(pairing).echo(new Depot.Parcel[] {new Curious()}).length);
  }

  /** Declares a gigabyte, and allocates it in its own code. */
  public static final class Boastful implements Depot.Parcel {
    @Override
    public void write(DataOutput out) throws IOException {
      out.writeInt(1 << 30);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      in.readFully(new byte[in.readInt()]);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"HADOOP_TO_US", "US_TO_US", "US_TO_US_NATIVELY"})
  void lengthBeyondTheHeapCostsOnlyItsCall(Pairing pairing) throws IOException {
    Depot depot = rig.depot(pairing);

    assertMentions(
        assertThrows(IOException.class, () -> depot.echo(new Depot.Parcel[] {new Boastful()})),
        "OutOfMemoryError");
    assertEquals(3, depot.add(1, 2));
  }
}
