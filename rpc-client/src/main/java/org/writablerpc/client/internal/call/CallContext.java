package org.writablerpc.client.internal.call;

import org.writablerpc.client.internal.balance.Pools;
import org.writablerpc.client.internal.context.ClientContext;

/** What all calls of one client share. Its parts are accessed only on the event loop. */
public final class CallContext {
  final Pools pools;
  final RetryPolicy retries;
  final DeduplicationKeys keys = new DeduplicationKeys();
  final CallTable sent;

  /** The calls that are in the hands of interceptors. */
  final CallTable intercepted;

  private final ClientContext client;

  public CallContext(ClientContext client, Pools pools) {
    this.client = client;
    this.pools = pools;
    retries = new RetryPolicy(client.settings().maxAttempts());
    sent = new CallTable(client.loop());
    intercepted = new CallTable(client.loop());
  }

  public ClientContext client() {
    return client;
  }

  /** Any thread may ask, and gets a recent figure. */
  public int openCalls() {
    return sent.size();
  }

  public void setNextId(int id) {
    sent.setNextId(id);
  }

  /** Fails the open calls, and all later ones. */
  public void close() {
    sent.close();
    intercepted.close();
  }
}
