package org.writablerpc.core.internal.call;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.IOException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.writablerpc.core.CallListener;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;

/** The listeners of one call. Thread-safe. Telling them runs user code. */
public final class CallObservers {
  private static final Logger log = LoggerFactory.getLogger(CallListener.class);

  private record Happening(
      String protocolName,
      @Nullable Method method,
      boolean isServerSide,
      @Nullable Status status,
      @Nullable Throwable exception,
      Duration elapsed)
      implements CallListener.Event {}

  private final boolean serverSide;
  private final Queue<CallListener.Event> retries = new ConcurrentLinkedQueue<>();
  private final long began = System.nanoTime();

  @GuardedBy("this")
  private final List<CallListener> listeners;

  @GuardedBy("this")
  private String protocolName = "";

  @GuardedBy("this")
  private @Nullable Method method;

  @GuardedBy("this")
  private CallListener.@Nullable Event end;

  public CallObservers(List<CallListener> ofAllCalls, boolean serverSide) {
    this.listeners = new ArrayList<>(ofAllCalls);
    this.serverSide = serverSide;
  }

  /** Says which method the call is for, once that is known. */
  public synchronized void setMethod(String protocolName, Method method) {
    this.protocolName = protocolName;
    this.method = method;
  }

  public void add(CallListener listener) {
    CallListener.Event known;
    synchronized (this) {
      known = end;
      listeners.add(listener);
    }
    if (known != null) {
      tell(List.of(listener), each -> each.onEnd(known));
    }
  }

  /** Notes an attempt that is followed by another. It runs no user code, and never waits for any. */
  public synchronized void noteRetry(Status status) {
    retries.add(newEvent(status, null));
  }

  /** Reports the retries that have been noted. The lock keeps them in order, and before the end. */
  public void tellRetries() {
    synchronized (retries) {
      for (CallListener.Event next = retries.poll(); next != null; next = retries.poll()) {
        CallListener.Event event = next;
        tell(snapshot(), each -> each.onRetry(event));
      }
    }
  }

  private synchronized List<CallListener> snapshot() {
    return List.copyOf(listeners);
  }

  /** Reports the end, unless one has been reported. The status is null for a success. */
  public void end(@Nullable Status status, @Nullable Throwable exception) {
    CallListener.Event event;
    List<CallListener> told;
    synchronized (this) {
      if (end != null) {
        return;
      }
      event = newEvent(status, exception);
      end = event;
      told = List.copyOf(listeners);
    }
    tellRetries();
    tell(told, each -> each.onEnd(event));
  }

  /** Reports the end of a call whose caller gets that exception, or else its result. */
  public void endWith(@Nullable Throwable thrown) {
    Throwable inner = thrown instanceof IOException && thrown.getCause() instanceof RpcException
        ? thrown.getCause()
        : thrown;
    if (inner instanceof RpcException failure) {
      end(failure.status(), thrown);
    } else if (inner instanceof CancellationException) {
      end(Status.CANCELLED, thrown);
    } else {
      end(thrown == null ? null : Status.APPLICATION_ERROR, thrown);
    }
  }

  @GuardedBy("this")
  private CallListener.Event newEvent(@Nullable Status status, @Nullable Throwable exception) {
    Duration elapsed = Duration.ofNanos(System.nanoTime() - began);
    return new Happening(protocolName, method, serverSide, status, exception, elapsed);
  }

  /** The listener that was added last is told first, as the innermost interceptor ends first. */
  private static void tell(List<CallListener> listeners, Consumer<CallListener> action) {
    for (int i = listeners.size() - 1; i >= 0; i--) {
      try {
        action.accept(listeners.get(i));
      } catch (Throwable t) {
        log.warn("A call listener threw", t);
      }
    }
  }
}
