package org.writablerpc.hadoop;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.io.Writable;
import org.writablerpc.io.Configuration;
import org.writablerpc.server.RpcServer;

/** A protocol that tells what arrived, and a Writable that lets a test choose its bytes. */
public interface Inspector {
  long versionID = 1;

  int INFLATED_LIMIT = 4 << 20;

  String inspect(Writable value) throws IOException;

  /** Starts our server, and returns a proxy for it that has been used once. */
  static Inspector start(Rig rig, Pairing pairing) throws IOException {
    Configuration conf =
        new Configuration().allow(Carrier.class, Reading.Packed.class, TimeUnit.class);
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
}
