package example;

import java.nio.file.Files;
import java.nio.file.Path;
import org.writablerpc.core.Tls;
import org.writablerpc.server.RpcServer;

/**
 * Runs the README's example, and then fails unless the process has loaded the library's epoll. Given
 * a PEM file with a certificate and its key, it requires BoringSSL too.
 */
public class Probe {
  public static void main(String[] args) throws Exception {
    Example.main(args);
    requireLoaded("transport_native_epoll");
    if (args.length > 0) {
      Path identity = Path.of(args[0]);
      RpcServer.builder()
          .register(Example.Calculator.class, new Example.SimpleCalculator())
          .tls(Tls.builder().identity(identity, identity).build())
          .start()
          .close();
      requireLoaded("tcnative");
    }
  }

  /** The JVM unloads a library that fails to set itself up, so one that is mapped has loaded. */
  private static void requireLoaded(String library) throws Exception {
    String file = "liborg_writablerpc_internal_netty_" + library;
    if (!Files.readString(Path.of("/proc/self/maps")).contains(file)) {
      throw new AssertionError(file + " is not loaded");
    }
  }
}
