package org.writablerpc.client.internal.call;

import org.writablerpc.core.Status;
import org.writablerpc.core.internal.call.Failure;
import org.writablerpc.core.internal.loop.Loop;
import org.writablerpc.core.internal.transport.OpenCalls;

/**
 * Gives calls their ids, and ends them at their deadline or when the client closes. Accessed only on
 * the event loop, so replies, deadlines, cancellation and closing never overlap.
 */
final class CallTable {
  static final Failure CLOSED =
      Failure.neverRan(Status.CANCELLED, "its proxy or client was closed");

  /** What the table needs of a call. */
  interface Call extends OpenCalls.Call {
    /** Ends the call, which must remove it from the table. */
    void giveUp(Failure failure);
  }

  private final OpenCalls<Call> calls;
  private int nextId = 1;
  private boolean closed;

  CallTable(Loop loop) {
    calls = new OpenCalls<>(loop);
  }

  /** Returns an id that no open call has. */
  int newId() {
    // Ids wrap around, past any that a very long call still has. Some wires have no negative ones.
    int id;
    do {
      id = nextId++ & Integer.MAX_VALUE;
    } while (calls.get(id) != null);
    return id;
  }

  void setNextId(int id) {
    nextId = id;
  }

  /** Adds a call. Returns false, and has ended it, if the client has closed. */
  boolean add(int id, Call call) {
    calls.add(id, call);
    if (closed) {
      call.giveUp(CLOSED);
    }
    return !closed;
  }

  boolean isClosed() {
    return closed;
  }

  boolean contains(int id, Call call) {
    return calls.get(id) == call;
  }

  void remove(int id) {
    calls.remove(id);
  }

  /** Any thread may ask, and gets a recent figure. */
  int size() {
    return calls.size();
  }

  void close() {
    closed = true;
    calls.snapshot().forEach(call -> call.giveUp(CLOSED));
    calls.stopTimer();
  }
}
