package org.writablerpc.core.internal.loop;

import io.netty.util.internal.PlatformDependent;

/** What must be settled before Netty is first used. */
public final class NettyStartup {
  private static final String JFR_EVENTS = "io.netty.jfr.enabled";

  private NettyStartup() {}

  /** To be called before any other use of Netty. */
  public static synchronized void prepare() {
    requireVersion();
    keepLoaderCollectable();
  }

  /** Another dependency can bring 4.1, which would otherwise fail later as some missing class. */
  private static void requireVersion() {
    try {
      Class.forName("io.netty.util.concurrent.Ticker");
      Class.forName("io.netty.channel.IoHandler");
    } catch (ClassNotFoundException e) {
      throw new LinkageError(
          "writable-rpc needs Netty 4.2, but the class path has an older one. Import"
              + " io.netty:netty-bom 4.2, or exclude io.netty from the dependency that brings it",
          e);
    }
  }

  /**
   * Netty's allocators leave a listener with the JDK's flight recorder for ever, unless a property
   * says otherwise at the moment when Netty first runs.
   */
  private static void keepLoaderCollectable() {
    if (isPermanent() || System.getProperty(JFR_EVENTS) != null) {
      return;
    }
    System.setProperty(JFR_EVENTS, "false");
    try {
      PlatformDependent.isJfrEnabled();
    } finally {
      System.clearProperty(JFR_EVENTS);
    }
  }

  /** Whether Netty's class loader lasts as long as the JVM. */
  static boolean isPermanent() {
    return PlatformDependent.class.getClassLoader() == ClassLoader.getSystemClassLoader();
  }
}
