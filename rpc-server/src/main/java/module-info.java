import org.jspecify.annotations.NullMarked;

/** Serves interfaces: {@link org.writablerpc.server.RpcServer}. */
@NullMarked
module org.writablerpc.server {
  requires static transitive org.jspecify;
  requires transitive org.writablerpc.core;
  requires io.netty.common;
  requires io.netty.transport;
  requires java.management;
  requires static jdk.management;
  requires org.slf4j;

  exports org.writablerpc.server;
}
