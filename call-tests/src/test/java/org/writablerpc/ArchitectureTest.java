package org.writablerpc;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.Architectures;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.writablerpc.client.RpcClient;
import org.writablerpc.core.Status;
import org.writablerpc.io.Configuration;
import org.writablerpc.server.RpcServer;

/** The shape that docs/architecture.md describes, checked on the four library modules. */
class ArchitectureTest {
  private static final String IO = "org.writablerpc.io";
  private static final int LARGEST_CYCLE = 5;

  private static final JavaClasses LIBRARY = new ClassFileImporter()
      .withImportOption(location -> !location.contains("/test-classes/")
          && !location.contains("/netty/")
          && !location.contains("-info.class"))
      .importPackagesOf(Configuration.class, Status.class, RpcServer.class, RpcClient.class);

  @Test
  void eachFloorUsesOnlyThoseBelowIt() {
    Architectures.layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("io")
        .definedBy(IO + "..")
        .layer("core")
        .definedBy("org.writablerpc.core..")
        .layer("server")
        .definedBy("org.writablerpc.server..")
        .layer("client")
        .definedBy("org.writablerpc.client..")
        .whereLayer("io")
        .mayNotAccessAnyLayer()
        .whereLayer("core")
        .mayOnlyAccessLayers("io")
        .whereLayer("server")
        .mayOnlyAccessLayers("io", "core")
        .whereLayer("client")
        .mayOnlyAccessLayers("io", "core")
        .check(LIBRARY);
  }

  @Test
  void onlyTheTransportKnowsNetty() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            "..core.internal.loop",
            "..core.internal.socket",
            "..core.internal.tls",
            "..core.internal.transport")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("..io.netty..")
        .check(LIBRARY);
  }

  @Test
  void callsKnowNoTransport() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "..internal.call", "..internal.balance", "..internal.proxy", "..internal.stream")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..internal.connection", "..internal.nativewire", "..internal.socket")
        .check(LIBRARY);
  }

  @Test
  void packagesFormNoCycle() {
    SliceAssignment byPackage = new SliceAssignment() {
      @Override
      public SliceIdentifier getIdentifierOf(JavaClass type) {
        return SliceIdentifier.of(type.getName().startsWith(IO + ".") ? IO : type.getPackageName());
      }

      @Override
      public String getDescription() {
        return "packages, with the Writable types and their engine as one";
      }
    };
    slices().assignedFrom(byPackage).should().beFreeOfCycles().check(LIBRARY);
  }

  @Test
  void theEngineOfTheWritableTypesHasNoCycleWithinItself() {
    slices().matching(IO + ".internal.(*)").should().beFreeOfCycles().check(LIBRARY);
  }

  @Test
  void noCycleInClientOrServerHasMoreThanFiveClasses() {
    Map<String, Set<String>> uses = new HashMap<>();
    for (JavaClass type : LIBRARY) {
      if (type.getName().matches("org\\.writablerpc\\.(client|server)\\..*")) {
        Set<String> used = uses.computeIfAbsent(fileOf(type), file -> new HashSet<>());
        type.getDirectDependenciesFromSelf()
            .forEach(each -> used.add(fileOf(each.getTargetClass())));
      }
    }
    assertTrue(uses.size() > 50, "client and server were found");
    Map<String, Set<String>> reach = new HashMap<>();
    uses.keySet().forEach(file -> reach.put(file, reachableFrom(file, uses)));

    reach.forEach((file, reached) -> {
      List<String> cycle = reached.stream()
          .filter(other -> reach.getOrDefault(other, Set.of()).contains(file))
          .toList();
      assertTrue(cycle.size() <= LARGEST_CYCLE, cycle.toString());
    });
  }

  @Test
  void noSignatureOfTheApiNamesAnInternalType() {
    List<String> leaks = LIBRARY.stream()
        .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC)
            && !type.getPackageName().contains(".internal"))
        .flatMap(type -> type.getMembers().stream())
        .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
        .filter(member -> member.getAllInvolvedRawTypes().stream()
            .anyMatch(type -> type.getPackageName().contains(".internal")))
        .map(Object::toString)
        .toList();

    assertEquals(List.of(), leaks);
  }

  @Test
  void packagesAreEitherApiOrInternal() {
    classes()
        .should()
        .resideInAnyPackage(
            IO,
            "org.writablerpc.core",
            "org.writablerpc.core.builtin",
            "org.writablerpc.core.spi",
            "org.writablerpc.server",
            "org.writablerpc.client",
            "..internal..")
        .check(LIBRARY);
  }

  private static String fileOf(JavaClass type) {
    return type.getBaseComponentType().getName().replaceAll("\\$.*", "");
  }

  private static Set<String> reachableFrom(String start, Map<String, Set<String>> uses) {
    Set<String> reached = new HashSet<>();
    Deque<String> pending = new ArrayDeque<>(List.of(start));
    while (!pending.isEmpty()) {
      uses.getOrDefault(pending.pop(), Set.of()).stream()
          .filter(reached::add)
          .forEach(pending::push);
    }
    return reached;
  }
}
