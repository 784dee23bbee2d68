package org.writablerpc.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.writablerpc.core.internal.loop.NettyChannels;

/** Netty ignores a misnamed property or library, which would put both test runs on one transport. */
@EnabledOnOs(
    value = OS.LINUX,
    architectures = {"amd64", "aarch64"})
class TransportChoiceTest {
  private static final boolean ON_NIO = Boolean.getBoolean("test.nio");

  static final class Child {
    public static void main(String[] args) {
      assertEquals(Boolean.getBoolean("expect.epoll"), NettyChannels.isEpoll());
    }
  }

  @Test
  void theTestsRunOnTheTransportThatTheBuildAskedFor() {
    assertEquals(!ON_NIO, NettyChannels.isEpoll());
  }

  @Test
  void aChildJvmRunsOnTheSameTransport(@TempDir Path folder) throws Exception {
    ChildJvm.run(folder, Child.class, "-Dexpect.epoll=" + !ON_NIO);
  }
}
