package org.writablerpc.zookeeper;

import java.util.List;
import java.util.UUID;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.proto.CreateRequest;
import org.jspecify.annotations.Nullable;

/** One server's ephemeral node. Owned by its announcement's thread. */
final class ServerNode {
  private enum State {
    MISSING,
    INTACT,
    /** It belongs to an earlier session, or somebody has changed it. */
    WRONG
  }

  final String name;

  private final ServicePath path;
  private final byte[] entry;
  private @Nullable List<ACL> lastAcl;
  private long lastSession;

  ServerNode(ServicePath path, byte[] entry) {
    this.path = path;
    this.entry = entry;
    // Not named by its address: a killed server's node outlives it, and must not be in the way.
    name = path.child("server-" + UUID.randomUUID());
  }

  /** Makes the node anew unless it has this server's address and the rights that its path has. */
  void refresh(ZooKeeper zooKeeper) throws Exception {
    CreateRequest plan = path.plan(name, entry);
    State state = inspect(zooKeeper);
    try {
      if (state == State.MISSING) {
        path.establish(zooKeeper);
      }
      List<ACL> acl = path.rights(zooKeeper, plan.getAcl()).forServer(plan.getAcl());
      write(zooKeeper, state, plan, acl);
    } catch (UnusableAclException e) {
      if (lastAcl != null) {
        // The ACL was changed under a running server. Its clients keep it, and nobody may write.
        write(zooKeeper, state, plan, Rights.readOnly(lastAcl));
      }
      throw e;
    }
  }

  private State inspect(ZooKeeper zooKeeper) throws KeeperException, InterruptedException {
    boolean untouched = true;
    try {
      Stat stat = zooKeeper.exists(name, false);
      if (stat == null) {
        return State.MISSING;
      }
      untouched = stat.getVersion() == 0
          && stat.getAversion() == 0
          && stat.getEphemeralOwner() == lastSession;
    } catch (KeeperException.NoAuthException unreadable) {
      // A provider may have kept even the server from reading its node.
    }
    return untouched && lastSession == zooKeeper.getSessionId() ? State.INTACT : State.WRONG;
  }

  /** A changed ACL sets off no watch, so the node is replaced for new readers to hear of it. */
  private void write(ZooKeeper zooKeeper, State state, CreateRequest plan, List<ACL> acl)
      throws KeeperException, InterruptedException {
    if (state == State.INTACT && acl.equals(lastAcl)) {
      return;
    }
    Op create = Op.create(name, plan.getData(), acl, CreateMode.EPHEMERAL);
    zooKeeper.multi(
        state == State.MISSING ? List.of(create) : List.of(Op.delete(name, -1), create));
    lastAcl = acl;
    lastSession = zooKeeper.getSessionId();
  }
}
