import java.io.IOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.writablerpc.core.Deduplicated;
import org.writablerpc.core.RpcContext;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.io.Text;

/** A protocol that uses each part of the wire. Its default methods are the handlers. */
public interface Shop {
  sealed interface Payment {}

  record Card(String digits) implements Payment {}

  record Cash(BigDecimal amount) implements Payment {}

  record Order(Instant placed, List<Payment> payments, Map<String, Text> notes, Optional<Status> state) {}

  final class Declined extends Exception {
    public final int code;

    public Declined(String message, int code) {
      super(message);
      this.code = code;
    }
  }

  default Order echo(Order order) {
    return order;
  }

  default CompletableFuture<byte[]> echoLater(byte[] blob) {
    return CompletableFuture.completedFuture(blob);
  }

  @Deduplicated
  default long add(long a, long b) {
    return a + b;
  }

  default String header(String name) {
    return RpcContext.current().header(name);
  }

  default String caller() {
    return RpcContext.current().principal().orElseThrow().getName();
  }

  default Stream<Long> count(long end) {
    return LongStream.range(0, end).boxed();
  }

  default Stream<Long> doubled(Stream<Long> numbers) {
    return numbers.map(number -> 2 * number);
  }

  default void pay() throws Declined {
    throw new Declined("stolen card", 402);
  }

  default void query() throws SQLException, IOException {
    throw new SQLException("no such table", "42S02", 1146);
  }

  default void refuse() {
    throw new IllegalArgumentException("no amount");
  }

  default void crash() {
    throw new IllegalMonitorStateException("a secret");
  }

  default void answer(String status) {
    throw new RpcException(Status.valueOf(status), "order 17");
  }
}
