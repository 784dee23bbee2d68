package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.writablerpc.testing.Failures.neverRan;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.writablerpc.core.ProtocolInfo;
import org.writablerpc.core.Status;
import org.writablerpc.server.RpcServer;

/** A parameter may change between a primitive and its box, unless that would be ambiguous. */
@Tag("values")
class BoxedParametersTest {
  @RegisterExtension
  final Rig rig = new Rig();

  @ProtocolInfo(protocolName = "Shelf")
  interface Primitive {
    default String find(long id, Boolean deep) {
      return "primitive " + id;
    }
  }

  @ProtocolInfo(protocolName = "Shelf")
  interface Boxed {
    default String find(Long id, Boolean deep) {
      return "boxed " + id;
    }
  }

  @ProtocolInfo(protocolName = "Shelf")
  interface Both extends Primitive, Boxed {}

  @ProtocolInfo(protocolName = "Shelf")
  interface Neither {
    String find(long id, boolean deep);
  }

  private <T> RpcClient serving(Class<T> protocol, T handler) {
    return rig.client(rig.start(RpcServer.builder().register(protocol, handler)));
  }

  @Test
  void eitherSideMayHaveTheBox() {
    assertEquals(
        "boxed 1", serving(Boxed.class, new Boxed() {}).proxy(Primitive.class).find(1, true));

    RpcClient client = serving(Primitive.class, new Primitive() {});
    assertEquals("primitive 2", client.proxy(Boxed.class).find(2L, true));
    assertEquals("primitive 3", client.proxy(Neither.class).find(3, true));
    neverRan(Status.BAD_DATA, () -> client.proxy(Boxed.class).find(null, true), "argument 1");
  }

  @Test
  void aServerWithBothOverloadsKeepsThemApart() {
    RpcClient client = serving(Both.class, new Both() {});

    assertEquals("primitive 1", client.proxy(Primitive.class).find(1, true));
    assertEquals("boxed 1", client.proxy(Boxed.class).find(1L, true));
    neverRan(Status.NO_SUCH_METHOD, () -> client.proxy(Neither.class).find(1, true));
  }

  @Test
  void soDoesAClientWithBoth() {
    Both both = serving(Primitive.class, new Primitive() {}).proxy(Both.class);

    assertEquals("primitive 1", both.find(1L, Boolean.TRUE));
    neverRan(Status.NO_SUCH_METHOD, () -> both.find(Long.valueOf(1), Boolean.TRUE));
  }
}
