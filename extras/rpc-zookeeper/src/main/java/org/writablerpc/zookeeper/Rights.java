package org.writablerpc.zookeeper;

import static org.apache.zookeeper.ZooDefs.Ids.ANYONE_ID_UNSAFE;
import static org.apache.zookeeper.ZooDefs.Ids.AUTH_IDS;
import static org.apache.zookeeper.ZooDefs.Perms.ADMIN;
import static org.apache.zookeeper.ZooDefs.Perms.ALL;
import static org.apache.zookeeper.ZooDefs.Perms.CREATE;
import static org.apache.zookeeper.ZooDefs.Perms.READ;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;

/**
 * A node's ACL as this client sees it, and the ACLs of children that follow from it. Immutable.
 *
 * <p>ZooKeeper hides the hashes of digest identities from a client without ADMIN, so those entries
 * cannot be copied. One is recovered if the application's ACLProvider has the same user, or if it
 * must be this client's own, which ZooKeeper calls {@code auth}.
 */
final class Rights {
  private static final String HIDDEN_HASH = ":x";

  private final Map<Id, Integer> granted = new LinkedHashMap<>();
  private final List<String> hiddenReaders = new ArrayList<>();
  private final boolean complete;

  /** What this client is sure to be granted, given that it may create children. */
  private final int own;

  private final Id ownId;

  Rights(List<ACL> seen, List<ACL> provided) {
    complete = seen.stream().noneMatch(entry -> isHidden(entry.getId()));
    List<ACL> maybeOwn = maybeOwn(seen, complete);
    own = maybeOwn.stream().mapToInt(ACL::getPerms).reduce((a, b) -> a & b).orElse(0);
    ownId = complete && maybeOwn.size() == 1 && isCredential(maybeOwn.get(0).getId())
        ? maybeOwn.get(0).getId()
        : AUTH_IDS;
    boolean ownIsHidden = maybeOwn.stream().allMatch(entry -> isHidden(entry.getId()));
    for (ACL entry : seen) {
      Optional<Id> id = reveal(entry.getId(), provided);
      if (id.isPresent()) {
        add(granted, id.get(), entry.getPerms());
        continue;
      }
      boolean mayBeOwn = ownIsHidden && maybeOwn.contains(entry);
      if (mayBeOwn) {
        add(granted, AUTH_IDS, own);
      }
      // An administrator is no client, and can do without reading the children.
      if (has(entry, READ) && !has(entry, ADMIN) && !(mayBeOwn && maybeOwn.size() == 1)) {
        hiddenReaders.add(userOf(entry.getId()));
      }
    }
  }

  /** The entries through which this client may create children. A hash is shown only with ADMIN. */
  private static List<ACL> maybeOwn(List<ACL> seen, boolean complete) {
    List<ACL> creators = seen.stream().filter(entry -> has(entry, CREATE)).toList();
    List<ACL> likely =
        creators.stream().filter(entry -> has(entry, ADMIN) == complete).toList();
    boolean hashes = seen.stream().anyMatch(entry -> isDigest(entry.getId()));
    return hashes && !likely.isEmpty() ? likely : creators;
  }

  private static Optional<Id> reveal(Id id, List<ACL> provided) {
    return !isHidden(id)
        ? Optional.of(id)
        : provided.stream()
            .map(ACL::getId)
            .filter(named -> isDigest(named) && userOf(named).equals(userOf(id)))
            .findFirst();
  }

  /** Whether it restricts nobody, as is ZooKeeper's and Curator's default. */
  boolean isOpen() {
    return toAnyone() == ALL;
  }

  /** Whether no hash was hidden. */
  boolean isComplete() {
    return complete;
  }

  /** As much of this ACL as can be written again. */
  List<ACL> acl() {
    return toList(granted);
  }

  /** What both this ACL and the wanted one allow. */
  List<ACL> forDirectory(List<ACL> wanted) throws UnusableAclException {
    if (wanted.stream().anyMatch(entry -> entry.getId().equals(ANYONE_ID_UNSAFE))) {
      requireKnownReaders();
    }
    return toList(narrowedTo(wanted));
  }

  /** As for a directory, but whoever was given the right to list the servers may read each. */
  List<ACL> forServer(List<ACL> wanted) throws UnusableAclException {
    requireKnownReaders();
    Map<Id, Integer> rights = narrowedTo(wanted);
    if (!isOpen()) {
      granted.forEach((id, perms) -> add(rights, id, perms & READ));
    }
    return toList(rights);
  }

  static List<ACL> readOnly(List<ACL> acl) {
    Map<Id, Integer> rights = new LinkedHashMap<>();
    acl.forEach(entry -> add(rights, entry.getId(), entry.getPerms() & READ));
    return toList(rights);
  }

  private Map<Id, Integer> narrowedTo(List<ACL> wanted) {
    Map<Id, Integer> rights = new LinkedHashMap<>();
    for (ACL entry : wanted) {
      Id id = entry.getId();
      int perms = entry.getPerms();
      if (id.equals(ANYONE_ID_UNSAFE) && (perms & ~toAnyone()) != 0) {
        granted.forEach((each, held) -> add(rights, each, held & perms));
      } else if (id.getScheme().equals(AUTH_IDS.getScheme())) {
        add(rights, ownId, perms & (own | toAnyone()));
      } else {
        add(rights, id, perms & (granted.getOrDefault(id, 0) | toAnyone()));
      }
    }
    return rights;
  }

  private void requireKnownReaders() throws UnusableAclException {
    if (!hiddenReaders.isEmpty() && (toAnyone() & READ) == 0) {
      throw new UnusableAclException("the readers " + hiddenReaders + " could not read the"
          + " server's node, since ZooKeeper hides their digests from this client; grant it ADMIN"
          + " there, or name them in Curator's ACLProvider");
    }
  }

  private int toAnyone() {
    return granted.getOrDefault(ANYONE_ID_UNSAFE, 0);
  }

  private static void add(Map<Id, Integer> rights, Id id, int perms) {
    if (perms != 0) {
      rights.merge(id, perms, (a, b) -> a | b);
    }
  }

  /** ZooKeeper asks the list whether it contains null, which an immutable list would refuse. */
  private static List<ACL> toList(Map<Id, Integer> rights) {
    List<ACL> acl = new ArrayList<>();
    rights.forEach((id, perms) -> acl.add(new ACL(perms, id)));
    return acl;
  }

  private static boolean has(ACL entry, int permission) {
    return (entry.getPerms() & permission) != 0;
  }

  private static boolean isCredential(Id id) {
    return !id.getScheme().equals("world") && !id.getScheme().equals("ip");
  }

  private static boolean isDigest(Id id) {
    return id.getScheme().equals("digest");
  }

  private static boolean isHidden(Id id) {
    return isDigest(id) && id.getId().endsWith(HIDDEN_HASH);
  }

  private static String userOf(Id digest) {
    return digest.getId().split(":", 2)[0];
  }
}
