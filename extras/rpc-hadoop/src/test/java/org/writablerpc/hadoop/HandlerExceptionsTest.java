package org.writablerpc.hadoop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertThrowsExactly;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.ipc.StandbyException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.writablerpc.client.RpcClient;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.server.RpcServer;

/** What the callers of our server learn of a handler's exception, on each wire. */
class HandlerExceptionsTest {
  @AutoClose
  final Rig rig = new Rig();

  public interface Master {
    long versionID = 1;

    void standby() throws IOException;

    void crash() throws IOException;

    void deny() throws IOException;
  }

  static final class Failing implements Master {
    @Override
    public void standby() throws IOException {
      throw new StandbyException("ask the other");
    }

    @Override
    public void crash() {
      throw new IllegalMonitorStateException("a secret");
    }

    @Override
    public void deny() {
      throw new RpcException(Status.PERMISSION_DENIED, "not your job");
    }
  }

  private RpcServer server() throws IOException {
    return rig.start(
        RpcServer.builder().wire(new HadoopIpc()).register(Master.class, new Failing()));
  }

  @Test
  void hadoopsOwnExceptionArrivesAsItselfOnTheNativeWire() throws IOException {
    Master master =
        rig.connect(Pairing.US_TO_US_NATIVELY, Master.class, server().address(), null);

    assertEquals(
        "ask the other",
        assertThrowsExactly(StandbyException.class, master::standby).getMessage());
  }

  @Test
  void onHadoopsWireAnUndeclaredMessageStaysOnTheServerAndAStatusHasItsClass() throws IOException {
    Master master = rig.build(RpcClient.builder().address(server().address()).wire(new HadoopIpc()))
        .proxy(Master.class);

    String text = assertThrows(RemoteException.class, master::crash).getMessage();
    RemoteException denied = assertThrows(RemoteException.class, master::deny);

    assertTrue(text.startsWith("java.lang.IllegalMonitorStateException: the server's log"), text);
    assertFalse(text.contains("secret"), text);
    assertEquals("org.apache.hadoop.security.AccessControlException", denied.getClassName());
    assertEquals(Status.PERMISSION_DENIED, ((RpcException) denied.getCause()).status());
  }
}
