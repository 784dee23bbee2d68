package org.writablerpc.core.builtin;

import java.util.List;
import org.writablerpc.core.Idempotent;
import org.writablerpc.core.ProtocolInfo;

/** What a server offers. Every server answers this protocol. */
@ProtocolInfo(protocolName = "wrpc.Catalog")
public interface Catalog {
  /**
   * The application's protocols, by name and version. They hold only the methods that the caller is
   * authorized to call, and the types that those reach.
   */
  @Idempotent
  List<ProtocolDescription> describe();

  /** What the members of those types read as when they are not sent. An older server lacks this. */
  @Idempotent
  default List<DefaultValue> defaults() {
    return List.of();
  }
}
