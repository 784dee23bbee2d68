import org.jspecify.annotations.NullMarked;

/** Calls interfaces through proxies: {@link org.writablerpc.client.RPC}. */
@NullMarked
module org.writablerpc.client {
  requires static transitive org.jspecify;
  requires static com.google.errorprone.annotations;
  requires transitive org.writablerpc.core;

  exports org.writablerpc.client;
}
