package org.writablerpc.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.zookeeper.ZooDefs.Ids.ANYONE_ID_UNSAFE;
import static org.apache.zookeeper.ZooDefs.Ids.CREATOR_ALL_ACL;
import static org.apache.zookeeper.ZooDefs.Perms.ADMIN;
import static org.apache.zookeeper.ZooDefs.Perms.ALL;
import static org.apache.zookeeper.ZooDefs.Perms.CREATE;
import static org.apache.zookeeper.ZooDefs.Perms.DELETE;
import static org.apache.zookeeper.ZooDefs.Perms.READ;
import static org.apache.zookeeper.ZooDefs.Perms.WRITE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.api.ACLProvider;
import org.apache.curator.framework.recipes.nodes.PersistentNode;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException.NoAuthException;
import org.apache.zookeeper.KeeperException.NoNodeException;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.server.auth.DigestAuthenticationProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.writablerpc.server.Announcer;
import org.writablerpc.server.RpcServer;

/** An ACL on the path protects the list, and lasts. */
class AclTest extends DirectoryFixture {
  private static final String SWEEP_MILLIS = "znode.container.checkIntervalMs";
  private static final ACL ANYONE_READS = new ACL(READ, ANYONE_ID_UNSAFE);
  private static final Set<ACL> LOCKED = Set.of(grant("servers", ALL), ANYONE_READS);

  @BeforeAll
  static void sweepContainersOften() {
    System.setProperty(SWEEP_MILLIS, "20");
  }

  @AfterAll
  static void restoreSweeping() {
    System.clearProperty(SWEEP_MILLIS);
  }

  private static ACL grant(String user, int rights) {
    try {
      return new ACL(
          rights, new Id("digest", DigestAuthenticationProvider.generateDigest(user + ":secret")));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }

  private CuratorFramework as(String user) {
    return as(user, builder -> builder);
  }

  private CuratorFramework as(String user, UnaryOperator<CuratorFrameworkFactory.Builder> more) {
    CuratorFramework curator = ensemble.closing(more.apply(ensemble
            .builder(SHORT_MILLIS, 20_000)
            .authorization("digest", (user + ":secret").getBytes(UTF_8)))
        .build());
    curator.start();
    return curator;
  }

  private CuratorFramework serversWithProvider(List<ACL> acl) {
    return as(
        "servers",
        builder -> builder.aclProvider(new ACLProvider() {
          @Override
          public List<ACL> getDefaultAcl() {
            return acl;
          }

          @Override
          public List<ACL> getAclForPath(String path) {
            return acl;
          }
        }));
  }

  /** ZooKeeper asks a list of ACLs whether it has null, which an immutable one takes amiss. */
  private static List<ACL> list(Set<ACL> acl) {
    return new ArrayList<>(acl);
  }

  private void make(String path, Set<ACL> acl) throws Exception {
    curator().create().creatingParentsIfNeeded().withACL(list(acl), false).forPath(path);
  }

  private static String onlyNode(CuratorFramework curator) throws Exception {
    List<String> children = curator.getChildren().forPath(PATH);
    assertEquals(1, children.size(), children.toString());
    return PATH + "/" + children.get(0);
  }

  private static Set<ACL> aclOf(CuratorFramework curator, String path) throws Exception {
    return Set.copyOf(curator.getACL().forPath(path));
  }

  private static boolean isListed(CuratorFramework curator) throws Exception {
    return !entries(curator).isEmpty();
  }

  private void assertAStrangerCannotRedirect(String node) {
    CuratorFramework stranger = curator();
    assertThrows(NoAuthException.class, () -> stranger.setData().forPath(node, new byte[1]));
    assertThrows(NoAuthException.class, () -> stranger.delete().forPath(node));
    assertThrows(NoAuthException.class, () -> stranger.create().forPath(PATH + "/other"));
  }

  /** Waits for two sweeps in turn, so that a whole one has begun since the call. */
  private void awaitSweep() throws Exception {
    CuratorFramework curator = curator();
    for (int i = 0; i < 2; i++) {
      curator.create().creatingParentContainersIfNeeded().forPath("/canary/child");
      curator.delete().forPath("/canary/child");
      eventually(() -> curator.checkExists().forPath("/canary") == null);
    }
  }

  /** Lists a server as earlier versions do. */
  private PersistentNode releasedServer() throws Exception {
    PersistentNode node = ensemble.closing(new PersistentNode(
        as("servers"), CreateMode.EPHEMERAL, false, PATH + "/server-old", "old:1".getBytes(UTF_8)));
    node.start();
    CuratorFramework observer = curator();
    eventually(() -> isListed(observer) && node.getActualPath() != null);
    return node;
  }

  @Test
  void aNodeHasTheRightsOfItsPathAlsoAfterItsSessionHasExpired() throws Exception {
    make(PATH, LOCKED);
    CuratorFramework own = as("servers");
    CuratorFramework observer = as("servers");
    serve("a", own);
    String node = onlyNode(observer);
    assertEquals(LOCKED, aclOf(observer, node));
    assertAStrangerCannotRedirect(node);
    long session = observer.checkExists().forPath(node).getEphemeralOwner();

    own.getZookeeperClient().getZooKeeper().getTestable().injectSessionExpiration();

    eventually(() -> {
      var stat = observer.checkExists().forPath(node);
      return stat != null && stat.getEphemeralOwner() != session;
    });
    assertEquals(LOCKED, aclOf(observer, node));
    assertEquals("a", proxy(curator()).get());
  }

  @Test
  void aPathThatIsMadeHasTheRightsOfItsParent() throws Exception {
    make("/services", LOCKED);

    serve("a", as("servers"));

    assertEquals(LOCKED, aclOf(as("servers"), PATH));
    assertAStrangerCannotRedirect(onlyNode(curator()));
  }

  @Test
  void anAclThatIsSetLaterReachesTheNodeAndUndoesWhatAStrangerWrote() throws Exception {
    CuratorFramework operator = as("servers");
    RpcServer server = serve("a", as("servers"));
    String node = onlyNode(operator);
    curator().setData().forPath(node, "elsewhere:1".getBytes(UTF_8));

    operator.setACL().withACL(list(LOCKED)).forPath(PATH);

    eventually(() -> aclOf(operator, node).equals(LOCKED));
    assertEquals(List.of("127.0.0.1:" + server.address().getPort()), entries(operator));
  }

  @Test
  void thePathAndItsAclOutlastTheLastServer() throws Exception {
    CuratorFramework operator = as("servers");
    RpcServer server = serve("a", as("servers"));
    operator.setACL().withACL(list(LOCKED)).forPath(PATH);

    server.close();
    awaitSweep();

    assertEquals(LOCKED, aclOf(operator, PATH));
    assertEquals(List.of(), operator.getChildren().forPath(PATH));
  }

  @Test
  void anEmptyContainerBecomesPersistent() throws Exception {
    CuratorFramework operator = as("servers");
    operator.createContainers(PATH);
    operator.setACL().withACL(list(LOCKED)).forPath(PATH);

    serve("a", as("servers")).close();
    awaitSweep();

    assertEquals(LOCKED, aclOf(operator, PATH));
    assertEquals(List.of(), operator.getChildren().forPath(PATH));
  }

  @Test
  void aContainerThatAReleasedServerStillUsesOutlastsAllServers() throws Exception {
    CuratorFramework operator = as("servers");
    PersistentNode released = releasedServer();
    operator.setACL().withACL(list(LOCKED)).forPath(PATH);
    RpcServer server = serve("a", as("servers"));
    assertEquals(
        List.of("127.0.0.1 " + server.address().getPort(), "old 1"),
        watch(curator()).take());

    released.close();
    server.close();
    awaitSweep();

    assertEquals(LOCKED, aclOf(operator, PATH));
  }

  @Test
  void thePathAndItsParentComeBackWithTheirAclsAfterALossOfData() throws Exception {
    Set<ACL> shared = Set.of(grant("servers", ALL), grant("others", ALL), ANYONE_READS);
    make(PATH, LOCKED);
    curator().setACL().withACL(list(shared)).forPath("/services");
    serve("a", as("servers"));

    ensemble.replaceData(other -> {});

    CuratorFramework observer = as("servers");
    eventually(() -> isListed(observer));
    assertEquals(shared, aclOf(observer, "/services"));
    assertEquals(LOCKED, aclOf(observer, PATH));
    assertEquals(LOCKED, aclOf(observer, onlyNode(observer)));
  }

  @Test
  void aPathThatAnotherServerHasMadeOpenAfterALossOfDataGetsItsAclBack() throws Exception {
    make(PATH, LOCKED);
    serve("a", as("servers"));

    ensemble.replaceData(other -> other.createContainers(PATH));

    CuratorFramework observer = as("servers");
    eventually(() -> isListed(observer));
    assertEquals(LOCKED, aclOf(observer, PATH));
    assertAStrangerCannotRedirect(onlyNode(observer));
  }

  @Test
  void onlyThoseWhoMayReadThePathFindTheServers() throws Exception {
    make(PATH, Set.of(grant("servers", ALL), grant("clients", READ)));
    serve("a", as("servers"));
    String node = onlyNode(as("clients"));

    assertEquals("a", proxy(as("clients")).get());
    assertThrows(NoAuthException.class, () -> curator().getData().forPath(node));
  }

  @Test
  void aServerThatIsNotShownTheHashesStillProtectsItsNode() throws Exception {
    make(PATH, Set.of(grant("admin", ALL), grant("servers", CREATE | DELETE), ANYONE_READS));
    RpcServer server = serve("a", as("servers"));

    assertAStrangerCannotRedirect(onlyNode(curator()));
    assertEquals("a", proxy(curator()).get());
    server.close();
    assertEquals(List.of(), entries(curator()));
  }

  @Test
  void serversAndClientsMayShareCredentialsThatCannotAdminister() throws Exception {
    make(PATH, Set.of(grant("apps", ALL & ~ADMIN)));
    serve("a", as("apps"));
    String node = onlyNode(as("apps"));

    assertEquals("a", proxy(as("apps")).get());
    assertThrows(NoAuthException.class, () -> curator().getData().forPath(node));
  }

  @Test
  void aServerThatCannotNameTheReadersIsRefusedUnlessItsProviderDoes() throws Exception {
    Set<ACL> acl = Set.of(grant("servers", ALL & ~ADMIN), grant("clients", READ));
    make(PATH, acl);

    assertFails(IOException.class, () -> serve("a", as("servers")), PATH, "clients", "ADMIN");
    serve("b", serversWithProvider(list(acl)));
    assertEquals("b", proxy(as("clients")).get());
  }

  @Test
  void aRunningServerThatCanNoLongerNameTheReadersLetsNobodyWrite() throws Exception {
    CuratorFramework clients = as("clients");
    serve("a", as("servers"));
    String node = onlyNode(clients);

    Set<ACL> acl = Set.of(grant("servers", ALL & ~ADMIN), grant("clients", READ));
    curator().setACL().withACL(list(acl)).forPath(PATH);

    eventually(() -> aclOf(clients, node).equals(Set.of(ANYONE_READS)));
    assertEquals("a", proxy(clients).get());
  }

  @Test
  void serversThatStartTogetherAgreeOnOnePath() throws Exception {
    curator().createContainers(PATH);
    List<Future<AutoCloseable>> listed = new ArrayList<>();
    for (int port = 1; port <= 6; port++) {
      Announcer announcer = directory(curator()).announcer("host");
      InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
      listed.add(inThread(() -> announcer.announce(address)));
    }
    for (Future<AutoCloseable> each : listed) {
      ensemble.closing(each.get());
    }

    assertEquals(6, entries(curator()).size());
  }

  @Test
  void aServerThatMayNotWriteOrReadThereIsToldSo() throws Exception {
    make(PATH, LOCKED);
    make("/blind", Set.of(grant("servers", CREATE | DELETE)));
    ZooKeeperDirectory blind = new ZooKeeperDirectory(as("servers"), "/blind");

    assertFails(IOException.class, () -> serve("a", curator()), PATH, "does not let this client");
    assertFails(IOException.class, () -> serve(blind.announcer(), () -> "a"), "/blind", "READ");
  }

  @Test
  void aProviderNarrowsTheRightsButNeverWidensThem() throws Exception {
    make(PATH, Set.of(grant("servers", ALL), grant("others", ALL), grant("clients", READ)));
    ACL anyoneWrites = new ACL(WRITE, ANYONE_ID_UNSAFE);
    CuratorFramework observer = as("servers");

    try (RpcServer server = serve("a", serversWithProvider(CREATOR_ALL_ACL))) {
      assertEquals(
          Set.of(
              grant("servers", ALL),
              grant("servers", READ),
              grant("others", READ),
              grant("clients", READ)),
          aclOf(observer, onlyNode(observer)));
    }
    serve("b", serversWithProvider(list(Set.of(anyoneWrites))));
    assertAStrangerCannotRedirect(onlyNode(observer));
    assertEquals("b", proxy(as("clients")).get());
  }

  @Test
  void underAnOpenParentTheProviderDecides() throws Exception {
    CuratorFramework observer = as("servers");

    serve("a", serversWithProvider(CREATOR_ALL_ACL));

    assertEquals(Set.of(grant("servers", ALL)), aclOf(observer, PATH));
    assertEquals(Set.of(grant("servers", ALL)), aclOf(observer, onlyNode(observer)));
  }

  @Test
  void aNamespaceAndCompressionStillApply() throws Exception {
    CuratorFramework curator =
        as("servers", builder -> builder.namespace("team").enableCompression());

    serve("a", curator);

    assertEquals("a", proxy(curator).get());
    assertNotNull(curator().checkExists().forPath("/team" + PATH));
    assertThrows(NoNodeException.class, () -> curator().getChildren().forPath(PATH));
  }
}
