package org.writablerpc.client;

import java.net.SocketAddress;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.Status;
import org.writablerpc.core.internal.memory.MemoryBudget;
import org.writablerpc.core.internal.loop.JobSource;
import org.writablerpc.core.internal.loop.Loop;
import org.writablerpc.core.internal.loop.LoopGroup;
import org.writablerpc.core.internal.loop.NettyThreadLocals;
import org.writablerpc.core.internal.loop.AdaptiveSpin;
import org.writablerpc.core.internal.loop.Waiter;
import org.writablerpc.core.internal.method.Protocol;
import org.writablerpc.core.spi.Wire;
import org.writablerpc.core.internal.call.Failure;
import org.writablerpc.core.internal.transport.OpenCalls;

/**
 * A client's open calls, from their start to the one place where each ends.
 *
 * <p>The table is the loop owner's, so replies, deadlines, cancellation and closing never overlap.
 * The final fields, {@link #newProxy} and {@link #close} are for any thread.
 */
final class Client {
  private static final String CLOSED = "its proxy or client was closed";

  final ClientSettings settings;
  final Wire.Caller wire;
  final Protocols protocols;
  final MemoryBudget.Account account;
  final LoopGroup loops;
  final Loop loop;
  final JobSource lane = new JobSource();
  final Servers servers;
  final AtomicInteger connectionCount = new AtomicInteger();

  private final ClientLoops source;
  private final OpenCalls<ClientCall> calls;
  private final Retries retries;
  private final Set<InterceptedCall> intercepted = new HashSet<>();
  private final AtomicBoolean closing = new AtomicBoolean();

  /** By token; the key is null for calls without one. */
  private final Map<@Nullable String, Pool> pools = new HashMap<>();

  private volatile @Nullable UUID id;
  private @Nullable Pool latestPool;
  private boolean closed;
  private int nextId = 1;

  Client(
      ClientSettings settings,
      Wire.Caller wire,
      Servers servers,
      MemoryBudget.Account account,
      ClientLoops source) {
    this.settings = settings;
    this.servers = servers;
    this.wire = wire;
    protocols = new Protocols(settings.limits());
    this.account = account;
    this.source = source;
    retries = new Retries(settings.maxAttempts());
    loops = source.acquire();
    try (var unused = NettyThreadLocals.guard()) {
      loop = loops.next();
      calls = new OpenCalls<>(loop);
      servers.watch(loop, this::onServersChanged);
    } catch (RuntimeException e) {
      source.release();
      throw e;
    }
  }

  <T> T newProxy(Class<T> type, Protocol protocol, Runnable onStop) {
    return new ProxyHandler(new Stubs(this, protocol, onStop)).newProxy(type);
  }

  /** Makes the id ahead of its use on the loop, since gathering randomness may block. */
  synchronized void prepareId() {
    if (id == null) {
      id = UUID.randomUUID();
    }
  }

  /** For any thread. */
  ClientStatistics statistics() {
    return new ClientStatistics(connectionCount.get(), calls.size(), account.held());
  }

  UUID id() {
    return Objects.requireNonNull(id);
  }

  void start(ClientCall call) {
    // Ids wrap around, past any that a very long call still has. Some wires have no negative ones.
    do {
      call.id = nextId++ & Integer.MAX_VALUE;
    } while (calls.get(call.id) != null);
    loop.beginWait();
    calls.add(call.id, call);
    if (closed) {
      fail(call, Failure.neverRan(Status.CANCELLED, CLOSED));
    } else {
      retries.onCall(call);
      call.pool = poolFor(call.token);
      call.pool.send(call, List.of());
    }
  }

  private Pool poolFor(@Nullable String token) {
    if (latestPool == null || !Objects.equals(latestPool.token, token)) {
      latestPool = pools.computeIfAbsent(token, key -> new Pool(this, key));
      List.copyOf(pools.values()).forEach(this::closeIfSuperseded);
    }
    return latestPool;
  }

  /** Closes the connections of an earlier token, once they have fallen idle. */
  void closeIfSuperseded(Pool pool) {
    if (pool != latestPool && pool.isIdle() && pools.remove(pool.token, pool)) {
      pool.close();
    }
  }

  private void onServersChanged(List<SocketAddress> addresses) {
    List.copyOf(pools.values()).forEach(pool -> pool.setAddresses(addresses));
  }

  /**
   * Takes back a call whose attempt has failed, and sends it again or fails it.
   *
   * @param blameless the attempt cost the server nothing, or the server asked for it to end
   */
  void onAttemptFailed(Attempt attempt, Failure failure, boolean blameless) {
    ClientCall call = attempt.call;
    call.mayHaveRun |= failure.mayHaveRun();
    if (closed || !retries.retry(attempt, failure, blameless, loop.now())) {
      fail(call, failure);
    }
  }

  @Nullable
  ClientCall find(int id) {
    return calls.get(id);
  }

  Iterable<ClientCall> openCalls() {
    return calls.snapshot();
  }

  /** Ends a call that its caller no longer waits for, if it is still open, and tells the server. */
  void giveUp(ClientCall call, Status status, String reason) {
    giveUp(call, Failure.neverRan(status, reason));
  }

  void giveUp(ClientCall call, Failure failure) {
    if (calls.get(call.id) == call) {
      if (call.pool != null) { // It has none if the heap was full when it started.
        call.pool.recall(call);
      }
      fail(call, failure);
    }
  }

  void fail(ClientCall call, Failure failure) {
    call.failWith(failure);
    end(call);
  }

  /** Ends a call that has its outcome and is on no connection. */
  void end(ClientCall call) {
    calls.remove(call.id);
    loop.endWait();
    retries.onEnded(call);
    call.onEnded();
  }

  Retries retries() {
    return retries;
  }

  /** Has closing fail a call that an interceptor holds. False if it is too late for that. */
  boolean watch(InterceptedCall call) {
    if (closed) {
      call.failLater(Status.CANCELLED, CLOSED);
    }
    return !closed && intercepted.add(call);
  }

  void unwatch(InterceptedCall call) {
    intercepted.remove(call);
  }

  void setNextId(int id) {
    loop.execute(() -> nextId = id);
  }

  void close() {
    if (!closing.compareAndSet(false, true)) {
      return;
    }
    Waiter done = new Waiter(new AdaptiveSpin());
    Runnable task = () -> {
      closed = true;
      calls.snapshot().forEach(call -> giveUp(call, Status.CANCELLED, CLOSED));
      calls.stopTimer();
      intercepted.forEach(call -> call.failLater(Status.CANCELLED, CLOSED));
      List.copyOf(pools.values()).forEach(Pool::close);
      pools.clear();
      done.signal();
    };
    if (!loop.executeAndAwait(task, done)) {
      done.awaitUninterruptibly();
    }
    try {
      servers.stopWatching();
    } finally {
      source.release();
    }
  }
}
