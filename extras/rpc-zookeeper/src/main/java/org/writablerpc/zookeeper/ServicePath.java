package org.writablerpc.zookeeper;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.utils.ZKPaths;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.proto.CreateRequest;

/**
 * The path under which servers are listed. It keeps that path in existence, and its ACL with it.
 * Thread-safe. Paths here include Curator's namespace.
 *
 * <p>Earlier versions made the path a container, which ZooKeeper deletes once it is empty. No
 * client can ask whether a node is a container. Those had data of length zero, so the nodes made
 * here have no data at all, which is different.
 */
final class ServicePath {
  /** A persistent child, which keeps a container from ever being empty. */
  static final String KEEPER = "keep-this-path";

  private static final String ROOT = "/";

  private final CuratorFramework curator;
  private final String path;

  /** The ACLs last seen on the path and above it, for a ZooKeeper that loses its data. */
  private final Map<String, List<ACL>> remembered = new ConcurrentHashMap<>();

  ServicePath(CuratorFramework curator, String path) {
    this.curator = curator;
    this.path = ZKPaths.makePath(curator.getNamespace(), path);
  }

  @Override
  public String toString() {
    return path;
  }

  String child(String name) {
    return ZKPaths.makePath(path, name);
  }

  /**
   * What Curator would send to create a node. This is the only public way to learn the ACL that the
   * application's provider gives it.
   */
  CreateRequest plan(String node, byte[] data) throws Exception {
    Op create = curator
        .usingNamespace(null)
        .transactionOp()
        .create()
        .forPath(node, data)
        .get();
    return (CreateRequest) create.toRequestRecord();
  }

  /** Makes what is missing of the path, and makes sure that it will stay. */
  void establish(ZooKeeper zooKeeper) throws Exception {
    establish(zooKeeper, path);
    outlastServers(zooKeeper);
  }

  private void establish(ZooKeeper zooKeeper, String node) throws Exception {
    if (node.equals(ROOT)) {
      return;
    }
    String parent = ZKPaths.getPathAndNode(node).getPath();
    establish(zooKeeper, parent);
    try {
      read(zooKeeper, node, provided(node));
    } catch (UnusableAclException unreadable) {
      // It exists, and its ACL matters only if a child has to be made.
    } catch (KeeperException.NoNodeException missing) {
      List<ACL> wanted = remembered.getOrDefault(node, provided(node));
      List<ACL> acl = read(zooKeeper, parent, wanted).forDirectory(wanted);
      zooKeeper.create(node, null, acl, CreateMode.PERSISTENT);
    }
  }

  /** The path's rights, with hidden identities filled in from those that a provider has given. */
  Rights rights(ZooKeeper zooKeeper, List<ACL> provided) throws Exception {
    return read(zooKeeper, path, provided);
  }

  private Rights read(ZooKeeper zooKeeper, String node, List<ACL> provided) throws Exception {
    Stat stat = new Stat();
    Rights rights;
    try {
      rights = new Rights(zooKeeper.getACL(node, stat), provided);
    } catch (KeeperException.NoAuthException e) {
      throw new UnusableAclException(
          "ZooKeeper does not let this client see the ACL of " + node + "; grant it READ there");
    }
    List<ACL> before = remembered.get(node);
    if (rights.isOpen() && stat.getAversion() == 0 && before != null) {
      // Nobody has opened it on purpose. It was made anew by a process that never saw its ACL.
      zooKeeper.setACL(node, before, 0);
      return read(zooKeeper, node, provided);
    }
    // Others share what is above the path, and a partial ACL would shut them out of it.
    if (!rights.isOpen() && !node.equals(ROOT) && (rights.isComplete() || node.equals(path))) {
      remembered.put(node, rights.acl());
    } else {
      remembered.remove(node);
    }
    return rights;
  }

  private void outlastServers(ZooKeeper zooKeeper) throws Exception {
    List<String> children;
    Stat stat = new Stat();
    try {
      children = zooKeeper.getChildren(path, false);
      byte[] data = zooKeeper.getData(path, false, stat);
      if (path.equals(ROOT) || data == null || data.length > 0 || children.contains(KEEPER)) {
        return;
      }
    } catch (KeeperException.NoAuthException e) {
      throw new UnusableAclException(
          "ZooKeeper does not let this client read " + path + "; grant it READ there");
    }
    // An ACL that was never changed came from a provider, and would come back with the path.
    boolean atRisk = children.isEmpty()
        ? !replace(zooKeeper, stat) && stat.getAversion() > 0
        : areAllEphemeral(zooKeeper, children);
    if (atRisk) {
      List<ACL> provided = provided(child(KEEPER));
      List<ACL> acl = rights(zooKeeper, provided).forServer(provided);
      zooKeeper.create(child(KEEPER), null, acl, CreateMode.PERSISTENT);
    }
  }

  private boolean areAllEphemeral(ZooKeeper zooKeeper, List<String> children) throws Exception {
    for (String name : children) {
      try {
        Stat stat = zooKeeper.exists(child(name), false);
        if (stat != null && stat.getEphemeralOwner() == 0) {
          return false;
        }
      } catch (KeeperException.NoAuthException unreadable) {
        // Then it may be ephemeral.
      }
    }
    return true;
  }

  /** Swaps the empty path for a persistent one in a single step, if this client is allowed to. */
  private boolean replace(ZooKeeper zooKeeper, Stat stat) throws Exception {
    Rights rights = rights(zooKeeper, List.of());
    if (!rights.isComplete()) {
      return false;
    }
    try {
      zooKeeper.multi(List.of(
          Op.delete(path, stat.getVersion()),
          Op.create(path, null, rights.acl(), CreateMode.PERSISTENT)));
      return true;
    } catch (KeeperException.NoAuthException e) {
      return false;
    }
  }

  private List<ACL> provided(String node) throws Exception {
    return plan(node, new byte[0]).getAcl();
  }
}
