import org.jspecify.annotations.NullMarked;

/** What client and server share: errors, context, interceptors and annotations. */
@NullMarked
@SuppressWarnings("module") // The siblings named below are built after this module.
module org.writablerpc.core {
  requires static transitive org.jspecify;
  requires transitive org.writablerpc.io;
  requires io.netty.buffer;
  requires io.netty.codec;
  requires io.netty.common;
  requires io.netty.handler;
  requires io.netty.transport;
  requires io.netty.transport.classes.epoll;
  requires io.netty.transport.unix.common;
  requires java.management;
  requires org.slf4j;

  exports org.writablerpc.core;
  exports org.writablerpc.core.builtin;
  exports org.writablerpc.core.spi;
  exports org.writablerpc.core.limits to
      org.writablerpc.server,
      org.writablerpc.client;
  exports org.writablerpc.core.loop to
      org.writablerpc.zookeeper,
      org.writablerpc.server,
      org.writablerpc.client;
  exports org.writablerpc.core.protocol to
      org.writablerpc.hadoop,
      org.writablerpc.micrometer,
      org.writablerpc.server,
      org.writablerpc.client;
  exports org.writablerpc.core.scope to
      org.writablerpc.server,
      org.writablerpc.client;
  exports org.writablerpc.core.stream to
      org.writablerpc.server,
      org.writablerpc.client;
  exports org.writablerpc.core.tls to
      org.writablerpc.server,
      org.writablerpc.client;
  exports org.writablerpc.core.wire to
      org.writablerpc.hadoop,
      org.writablerpc.server,
      org.writablerpc.client;
}
