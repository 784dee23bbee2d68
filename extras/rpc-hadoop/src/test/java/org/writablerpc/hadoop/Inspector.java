package org.writablerpc.hadoop;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.io.ArrayWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.TwoDArrayWritable;
import org.apache.hadoop.io.Writable;
import org.writablerpc.io.Configuration;
import org.writablerpc.server.RpcServer;

/** A protocol that tells what arrived, and the Writables that let a test choose their bytes. */
public interface Inspector {
  long versionID = 1;

  int INFLATED_LIMIT = 4 << 20;

  String inspect(Writable value) throws IOException;

  /** Starts our server, and returns a proxy for it that has been used once. */
  static Inspector start(Rig rig, Pairing pairing) throws IOException {
    Configuration conf = new Configuration()
        .allow(
            Carrier.class,
            Reading.Packed.class,
            Bytes.class,
            Texts.class,
            Blobs.class,
            Nulls.class,
            Table.class,
            TimeUnit.class);
    conf.setLong(Configuration.MAX_INFLATED_BYTES, INFLATED_LIMIT);
    Inspector service =
        value -> Reading.describe(value instanceof Carrier carrier ? carrier.content : value);
    RpcServer server = rig.start(RpcServer.builder()
        .wire(new HadoopIpc())
        .configuration(conf)
        .register(Inspector.class, service));
    Inspector inspector = rig.connect(pairing, Inspector.class, server.address(), null);
    inspector.inspect(new Carrier(Reading.OBJECT, Script.object("first")));
    return inspector;
  }

  /** An application's Writable, which leaves its bytes to Hadoop's classes. */
  final class Carrier implements Writable {
    private Script script;
    private Object content;

    Carrier() {}

    Carrier(Reading reading, Script value) {
      script = reading.of(value);
    }

    @Override
    public void write(DataOutput out) throws IOException {
      script.write(out);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      content = Reading.readChosen(in);
    }
  }

  /** Is read by Hadoop's code alone, as are the classes below. */
  final class Bytes extends BytesWritable {
    private Script script;

    Bytes() {}

    Bytes(Script script) {
      this.script = script;
    }

    @Override
    public void write(DataOutput out) throws IOException {
      script.write(out);
    }
  }

  /** An array of the given elements. */
  abstract class Elements extends ArrayWritable {
    private Script script;

    Elements(Class<? extends Writable> type) {
      super(type);
    }

    Elements writing(Script bytes) {
      script = bytes;
      return this;
    }

    @Override
    public void write(DataOutput out) throws IOException {
      script.write(out);
    }
  }

  /** Its elements have a VInt for their length. */
  final class Texts extends Elements {
    Texts() {
      super(Text.class);
    }
  }

  /** Its elements have an int for their length. */
  final class Blobs extends Elements {
    Blobs() {
      super(BytesWritable.class);
    }
  }

  /** Its elements take no bytes. */
  final class Nulls extends Elements {
    Nulls() {
      super(NullWritable.class);
    }
  }

  /** Rows of texts. */
  final class Table extends TwoDArrayWritable {
    private Script script;

    Table() {
      super(Text.class);
    }

    Table(Script script) {
      this();
      this.script = script;
    }

    @Override
    public void write(DataOutput out) throws IOException {
      script.write(out);
    }

    @Override
    public String toString() {
      return Reading.describe(get());
    }
  }
}
