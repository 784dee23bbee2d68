package org.writablerpc.testing;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Stands between clients and a server on loopback, as a network that can cut, freeze and throttle.
 * It passes a half-close on as it is, and any failure as a reset. Thread-safe.
 */
public final class Relay implements AutoCloseable {
  /** Small socket buffers, so that a frozen flow soon stops its sender. */
  private static final int BUFFER_BYTES = 64 * 1024;

  /** From the clients to the server. */
  public final Flow requests = new Flow();

  /** From the server to the clients. */
  public final Flow replies = new Flow();

  private final ServerSocket listener = new ServerSocket();
  private final Set<Pair> pairs = ConcurrentHashMap.newKeySet();
  private final AtomicInteger accepted = new AtomicInteger();
  private final Thread acceptor;
  private volatile InetSocketAddress server;

  /** Listens on a free port. */
  public Relay(InetSocketAddress server) throws IOException {
    this.server = server;
    listener.setReceiveBufferSize(BUFFER_BYTES);
    listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    acceptor = inThread(this::acceptAll);
  }

  /** Where clients connect. */
  public InetSocketAddress address() {
    return (InetSocketAddress) listener.getLocalSocketAddress();
  }

  /** Sends later connections to another server. */
  public void redirect(InetSocketAddress server) {
    this.server = server;
  }

  /** How many connections clients have made so far. */
  public int connectionsMade() {
    return accepted.get();
  }

  /** Resets the present connections at both ends. What they have not passed on is lost. */
  public void cut() {
    // A copy, so that a client that reconnects at once is not cut again.
    Set.copyOf(pairs).forEach(Pair::reset);
  }

  /** Passes nothing more either way, not even a close. */
  public void freeze() {
    requests.freeze();
    replies.freeze();
  }

  /** Undoes freezing, both ways. */
  public void thaw() {
    requests.thaw();
    replies.thaw();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    try {
      acceptor.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    cut();
  }

  private void acceptAll() {
    while (!listener.isClosed()) {
      try {
        Pair pair = new Pair(listener.accept());
        pairs.add(pair);
        accepted.incrementAndGet();
        inThread(pair::run);
      } catch (IOException closedOrResetEarly) {
        // The loop's condition tells which.
      }
    }
  }

  private static Thread inThread(Runnable task) {
    Thread thread = new Thread(task, "relay");
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  /** One direction of all connections, present and later. */
  public static final class Flow {
    // Guarded by this.
    private long passed;
    private long frozenAt = Long.MAX_VALUE;
    private int pieceBytes = BUFFER_BYTES;
    private long nanosPerByte;
    private volatile OutputStream tap = OutputStream.nullOutputStream();

    private Flow() {}

    /** Returns a copy of all that passes from now on. */
    public ByteArrayOutputStream record() {
      ByteArrayOutputStream copy = new ByteArrayOutputStream();
      tap = copy;
      return copy;
    }

    /** Passes nothing more, and stops reading. */
    public void freeze() {
      freezeAfter(0);
    }

    /** Passes exactly this many bytes more. */
    public synchronized void freezeAfter(long bytes) {
      frozenAt = passed + bytes;
      notifyAll();
    }

    /** Undoes freezing. */
    public synchronized void thaw() {
      frozenAt = Long.MAX_VALUE;
      notifyAll();
    }

    /** Limits each connection's rate, in real time. */
    public synchronized void throttle(long bytesPerSecond) {
      nanosPerByte = TimeUnit.SECONDS.toNanos(1) / bytesPerSecond;
      pieceBytes = (int) Math.max(1, Math.min(bytesPerSecond / 100, BUFFER_BYTES));
    }

    /** Writes at most this many bytes at a time. */
    public synchronized void split(int bytes) {
      pieceBytes = bytes;
    }

    /** The bytes passed on so far. */
    public synchronized long passed() {
      return passed;
    }

    /** Waits until the flow is open, and returns how many of the bytes may pass. */
    private synchronized int admit(Socket to, int bytes) throws InterruptedException {
      while (passed >= frozenAt && !to.isClosed()) {
        wait();
      }
      int step = to.isClosed() ? 0 : (int) Math.min(Math.min(bytes, pieceBytes), frozenAt - passed);
      passed += step;
      return step;
    }

    private synchronized long nanosFor(int bytes) {
      return bytes * nanosPerByte;
    }

    private synchronized void wake() {
      notifyAll();
    }

    private void pump(Socket from, Socket to) throws IOException, InterruptedException {
      InputStream in = from.getInputStream();
      OutputStream out = to.getOutputStream();
      byte[] buffer = new byte[BUFFER_BYTES];
      try {
        for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
          for (int done = 0; done < count; ) {
            int step = admit(to, count - done);
            if (step == 0) {
              return;
            }
            tap.write(buffer, done, step);
            out.write(buffer, done, step);
            done += step;
            TimeUnit.NANOSECONDS.sleep(nanosFor(step));
          }
        }
      } finally {
        admit(to, 0);
      }
      to.shutdownOutput();
    }
  }

  /** A client's connection and ours to the server. */
  private final class Pair {
    private final Socket front;
    private final Socket back = new Socket();

    Pair(Socket front) {
      this.front = front;
    }

    void run() {
      try (front;
          back) {
        back.setReceiveBufferSize(BUFFER_BYTES);
        back.connect(server);
        front.setTcpNoDelay(true);
        back.setTcpNoDelay(true);
        Thread other = inThread(() -> pump(replies, back, front));
        pump(requests, front, back);
        other.join();
      } catch (IOException | InterruptedException e) {
        reset();
      } finally {
        pairs.remove(this);
      }
    }

    private void pump(Flow flow, Socket from, Socket to) {
      try {
        flow.pump(from, to);
      } catch (IOException | InterruptedException e) {
        reset();
      }
    }

    void reset() {
      for (Socket socket : new Socket[] {front, back}) {
        try (socket) {
          socket.setSoLinger(true, 0);
        } catch (IOException alreadyClosed) {
          // Then it needs no reset.
        }
      }
      requests.wake();
      replies.wake();
    }
  }
}
