import org.jspecify.annotations.NullMarked;

/** Serves interfaces: {@link org.writablerpc.server.RpcServer}. */
@NullMarked
module org.writablerpc.server {
  requires static transitive org.jspecify;
  requires static com.google.errorprone.annotations;
  requires transitive org.writablerpc.core;
  requires java.management;
  requires static jdk.management;
  requires org.slf4j;

  exports org.writablerpc.server;
}
