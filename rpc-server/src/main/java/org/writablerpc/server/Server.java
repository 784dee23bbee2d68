package org.writablerpc.server;

import org.writablerpc.core.internal.socket.Acceptor;

import io.netty.channel.Channel;
import java.io.IOException;
import java.net.SocketAddress;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.memory.Limits;
import org.writablerpc.core.internal.memory.MemoryBudget;
import org.writablerpc.core.internal.loop.BlockingHistory;
import org.writablerpc.core.internal.loop.Loop;
import org.writablerpc.core.internal.loop.LoopGroup;
import org.writablerpc.core.internal.loop.LoopThread;
import org.writablerpc.core.internal.scope.CallScope;
import org.writablerpc.core.internal.transport.Hello;

/** A running server: what its connections share, and the order in which it closes. Thread-safe. */
final class Server {
  private static final long MAX_STORED_REPLY_BYTES = 64 * 1024 * 1024;
  private static final int MAX_AUTHENTICATORS = 64;
  private static final int MAX_HANDSHAKES = 4 * Runtime.getRuntime().availableProcessors();

  record Settings(
      List<Services> services,
      HealthService health,
      Limits limits,
      Security security,
      @Nullable Executor executor,
      boolean exposesExceptionMessages,
      ConnectionLimit connectionLimit,
      int maxStreamThreads,
      long drainDelayNanos,
      long drainNanos,
      long idleNanos) {
    /** Those of the wire that a connection speaks. The last wire takes any. */
    Services servicesFor(int firstBytes) {
      return services.stream()
          .filter(each -> each.wire.recognizes(firstBytes))
          .findFirst()
          .orElseThrow();
    }
  }

  interface SettingsSource {
    Settings get() throws IOException;
  }

  final Settings settings;
  final LoopGroup loops;
  final MemoryBudget budget;
  final Hello hello;
  final DeduplicationStore deduplication;
  final StreamThreads streamThreads;
  final ServerLog log = new ServerLog();
  final Disclosure disclosure;
  final Refusals refusals = new Refusals();
  final BlockingHistory misdirectedCalls = new BlockingHistory();

  final AuthenticationContext authentication;

  /** Strangers cause this work, so it has a limit of its own and takes no handler's place. */
  final Executor handshakes;

  private final Loop acceptorLoop;
  private final Acceptor acceptor;
  private final Set<ServerConnection> connections = ConcurrentHashMap.newKeySet();
  private final AtomicInteger connected = new AtomicInteger();

  /** The connections and the acceptor. The server ends when the last of them has closed. */
  private final AtomicInteger openParts = new AtomicInteger(1);

  private final List<AutoCloseable> announcements = new CopyOnWriteArrayList<>();
  private final AtomicBoolean closing = new AtomicBoolean();
  private final CountDownLatch closed = new CountDownLatch(1);

  /** The acceptor loop's. */
  private boolean draining;

  private Server(Settings settings, LoopGroup loops, Loop acceptorLoop) {
    this.settings = settings;
    this.loops = loops;
    disclosure = new Disclosure(settings.exposesExceptionMessages, log);
    budget = new MemoryBudget(settings.limits.maxHeldBytes());
    hello = new Hello(
        settings.limits.maxFrameBytes(),
        ThreadLocalRandom.current().nextLong() | 1,
        settings.security.authenticator() != null,
        null,
        null);
    deduplication = new DeduplicationStore(Math.min(budget.bound() / 8, MAX_STORED_REPLY_BYTES));
    streamThreads = new StreamThreads(settings.maxStreamThreads);
    authentication = new AuthenticationContext(
        settings.security,
        loops.newExecutor(MAX_AUTHENTICATORS),
        loops.newExecutor(MAX_AUTHENTICATORS),
        settings.limits.handshakeNanos());
    handshakes = loops.newExecutor(MAX_HANDSHAKES);
    this.acceptorLoop = acceptorLoop;
    acceptor = new Acceptor(acceptorLoop, log, this::accept);
  }

  /** Listens on the first of the addresses that is free. */
  static Server start(SettingsSource settings, LoopGroup loops, List<SocketAddress> addresses)
      throws IOException {
    try {
      Loop first = loops.next(); // It warms up while the settings are made.
      Server server = new Server(settings.get(), loops, first);
      server.acceptor.listen(addresses);
      return server;
    } catch (IOException | RuntimeException | Error e) {
      loops.close().join();
      throw e;
    }
  }

  /** Has the server announced until it closes. */
  void announce(Announcer announcer) throws IOException {
    try {
      announcements.add(announcer.announce(address()));
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  private void withdraw(AutoCloseable announcement) {
    try {
      announcement.close();
    } catch (Exception e) {
      log.cannotWithdraw(e);
    }
  }

  SocketAddress address() {
    return acceptor.address();
  }

  int connectionCount() {
    return connected.get();
  }

  ServerStatistics statistics() {
    return new ServerStatistics(
        connected.get(),
        connections.stream().mapToInt(ServerConnection::openCalls).sum(),
        budget.used(),
        loops.busyWorkers(),
        loops.queuedJobs(),
        refusals.snapshot());
  }

  private void accept(Channel channel) {
    Loop loop;
    try {
      loop = loops.next();
    } catch (RuntimeException noDescriptors) {
      loop = acceptorLoop;
    }
    ServerConnection connection = new ServerConnection(this, loop, channel);
    openParts.incrementAndGet();
    connected.incrementAndGet();
    ServerConnection surplus;
    try {
      connections.add(connection);
      surplus = settings.connectionLimit.add(connection);
      loop.execute(connection::open);
    } catch (OutOfMemoryError e) {
      connections.remove(connection);
      onDisconnected(connection);
      partClosed();
      throw e;
    }
    if (surplus != null) {
      evict(surplus);
    }
  }

  /** Accepts no more until the connection has closed, or a flood would outrun a busy loop. */
  private void evict(ServerConnection surplus) {
    surplus.loop.execute(() -> {
      try {
        surplus.evict();
      } finally {
        acceptorLoop.execute(acceptor::resume);
      }
    });
    acceptor.pause();
  }

  void onDisconnected(ServerConnection connection) {
    settings.connectionLimit.remove(connection);
    connected.decrementAndGet();
  }

  /** The connection has closed, and none of its calls runs on. */
  void onEnded(ServerConnection connection) {
    if (connections.remove(connection)) {
      partClosed();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Counting down cannot fail.
  private void partClosed() {
    if (openParts.decrementAndGet() == 0) {
      loops.close().thenRun(closed::countDown);
    }
  }

  void close() {
    if (closing.compareAndSet(false, true)) {
      try {
        settings.health.close();
        announcements.forEach(this::withdraw);
      } finally {
        acceptorLoop.execute(this::drainAfterDelay);
      }
    }
    if (CallScope.current() instanceof ServerCall call && call.connection.server == this) {
      return; // The drain waits for this very call.
    }
    boolean interrupted = Thread.interrupted();
    while (closed.getCount() > 0) {
      try {
        awaitClosed();
      } catch (InterruptedException e) {
        interrupted = true;
        acceptorLoop.execute(() -> {
          drain(0);
          tellEach(ServerConnection::abort);
        });
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  void awaitClosed() throws InterruptedException {
    LoopThread.giveUpLoop();
    closed.await();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Closing the loop cancels the timer.
  private void drainAfterDelay() {
    if (settings.drainDelayNanos == 0) {
      drain(settings.drainNanos);
    } else {
      acceptorLoop.schedule(() -> drain(settings.drainNanos), settings.drainDelayNanos);
    }
  }

  /** Runs on the acceptor's loop, so every connection that will ever exist is in the set. */
  @SuppressWarnings("FutureReturnValueIgnored") // Closing the loop cancels the timer.
  private void drain(long patienceNanos) {
    if (draining) {
      return;
    }
    draining = true;
    acceptor.close(() -> {
      tellEach(ServerConnection::drain);
      acceptorLoop.schedule(() -> tellEach(ServerConnection::abort), patienceNanos);
      partClosed();
    });
  }

  private void tellEach(Consumer<ServerConnection> action) {
    for (ServerConnection connection : connections) {
      connection.loop.execute(() -> action.accept(connection));
    }
  }
}
