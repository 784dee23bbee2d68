package org.writablerpc.server.internal.connection;

import java.util.List;
import java.util.concurrent.Executor;
import org.writablerpc.core.internal.memory.Limits;
import org.writablerpc.core.internal.memory.MemoryBudget;
import org.writablerpc.core.internal.transport.Hello;
import org.writablerpc.server.internal.auth.AuthenticationContext;
import org.writablerpc.server.internal.call.CallContext;
import org.writablerpc.server.internal.routing.Services;

/**
 * What the connections of one server share. Thread-safe.
 *
 * @param services the methods on each wire. The last wire takes any connection
 * @param handshakes runs the slow steps of TLS. Strangers cause them, so they take no handler's place
 */
public record ConnectionContext(
    CallContext calls,
    AuthenticationContext authentication,
    List<Services> services,
    Limits limits,
    MemoryBudget budget,
    Hello hello,
    Executor handshakes,
    long idleNanos) {
  /** Returns the methods on the wire that begins with those bytes. */
  Services servicesFor(int firstBytes) {
    return services.stream()
        .filter(each -> each.wire.recognizes(firstBytes))
        .findFirst()
        .orElseThrow();
  }
}
