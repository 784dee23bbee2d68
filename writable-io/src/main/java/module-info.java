import org.jspecify.annotations.NullMarked;

/** The Writable types, their comparators and buffers, and the engine behind ObjectWritable. */
@NullMarked
@SuppressWarnings("module") // The siblings named below are built after this module.
module org.writablerpc.io {
  requires static transitive org.jspecify;
  requires jdk.unsupported;

  exports org.writablerpc.io;
  exports org.writablerpc.io.codec.declared to
      org.writablerpc.core,
      org.writablerpc.server;
  exports org.writablerpc.io.codec to
      org.writablerpc.hadoop,
      org.writablerpc.core,
      org.writablerpc.server,
      org.writablerpc.client;
  exports org.writablerpc.io.codec.classic to
      org.writablerpc.hadoop;

  uses org.writablerpc.io.codec.CodecExtension;
}
