package org.writablerpc.hadoop;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.transport.ExtraWire;

/**
 * Hadoop's IPC version 9 with Writable invocations. Immutable, and it needs no Hadoop jar.
 *
 * <pre>{@code
 * RpcServer.builder().wire(new HadoopIpc())  // also serves Hadoop's clients
 * RpcClient.builder().wire(new HadoopIpc())  // calls a Hadoop server
 * }</pre>
 */
@SuppressWarnings("exports") // The superclass adds no member that users could call.
public final class HadoopIpc extends ExtraWire {
  /** The header that stands for the text of Hadoop's {@code CallerContext}, in both directions. */
  public static final String CALLER_CONTEXT = "hadoop.caller.context";

  /** The header with the name that a client without a token gives itself. Anyone can claim any. */
  public static final String CLAIMED_USER = "hadoop.claimed.user";

  private final String user;
  private final @Nullable JobTokens tokens;

  /** A wire on which a server checks no tokens, and a client claims the name of the JVM's user. */
  public HadoopIpc() {
    this(System.getProperty("user.name"), null);
  }

  private HadoopIpc(String user, @Nullable JobTokens tokens) {
    super(new HadoopWire(user, tokens));
    this.user = user;
    this.tokens = tokens;
  }

  /** The same wire for a client that claims this name where no token names it. */
  public HadoopIpc withUser(String name) {
    return new HadoopIpc(Objects.requireNonNull(name, "name"), tokens);
  }

  /** The same wire for a server that demands a job token, and so lets no stranger in on any wire. */
  public HadoopIpc withTokens(JobTokens tokens) {
    return new HadoopIpc(user, Objects.requireNonNull(tokens, "tokens"));
  }
}
