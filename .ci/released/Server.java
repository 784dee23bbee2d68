import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import org.writablerpc.hadoop.HadoopIpc;
import org.writablerpc.server.RpcServer;
import org.writablerpc.server.Tokens;

/** Prints the ports of a server that demands a token and of one on Hadoop's wire. Ends with its input. */
public final class Server {
  public static void main(String[] args) throws IOException {
    try (RpcServer guarded = RpcServer.builder()
            .register(Shop.class, new Shop() {})
            .authenticate(Tokens.fixed(Map.of("ada", "first", "bob", "second")))
            .start();
        RpcServer open =
            RpcServer.builder().register(Shop.class, new Shop() {}).wire(new HadoopIpc()).start()) {
      System.out.println(guarded.address().getPort() + " " + open.address().getPort());
      System.in.transferTo(OutputStream.nullOutputStream());
    }
  }
}
