package org.writablerpc.hadoop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.io.Writable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.writablerpc.io.Configuration;
import org.writablerpc.server.RpcServer;

/** An application that has gone leaves nothing behind in a Hadoop that stays. */
class RedeployTest {
  /** Is defined a second time, in the application's loader. */
  public static final class Empty implements Writable {
    @Override
    public void write(DataOutput out) {}

    @Override
    public void readFields(DataInput in) {}
  }

  private static final class Application extends ClassLoader {
    Application() {
      super(RedeployTest.class.getClassLoader());
    }

    Class<?> define(Class<?> original) throws IOException {
      try (InputStream in = getResourceAsStream(original.getName().replace('.', '/') + ".class")) {
        byte[] bytes = in.readAllBytes();
        return defineClass(original.getName(), bytes, 0, bytes.length);
      }
    }
  }

  private static WeakReference<ClassLoader> deployAndCall(Pairing pairing) throws IOException {
    Application application = new Application();
    Class<?> own = application.define(Empty.class);
    assertNotSame(Empty.class, own);
    try (Rig rig = new Rig()) {
      Inspector service = value -> String.valueOf(own.isInstance(value));
      RpcServer server = rig.start(RpcServer.builder()
          .wire(new HadoopIpc())
          .configuration(new Configuration().allow(own))
          .register(Inspector.class, service));
      Inspector inspector = rig.connect(pairing, Inspector.class, server.address(), null);
      assertEquals("true", inspector.inspect(new Empty()));
    }
    return new WeakReference<>(application);
  }

  @ParameterizedTest
  @EnumSource(names = {"US_TO_US", "US_TO_US_NATIVELY"})
  void loaderOfAWritableThatWasReadIsCollected(Pairing pairing) throws IOException {
    WeakReference<ClassLoader> application = deployAndCall(pairing);

    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(10);
    while (!application.refersTo(null) && System.nanoTime() - deadline < 0) {
      System.gc();
    }
    assertTrue(application.refersTo(null), "the application's loader is still reachable");
  }
}
