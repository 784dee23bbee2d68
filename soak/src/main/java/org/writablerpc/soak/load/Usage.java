package org.writablerpc.soak.load;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import org.writablerpc.internal.io.netty.util.internal.PlatformDependent;

/**
 * What a JVM keeps after a full collection.
 *
 * @param bytes heap and direct
 */
record Usage(long bytes, long descriptors) {
  static Usage ofThisJvm() {
    System.gc();
    long bytes = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    for (BufferPoolMXBean pool : ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class)) {
      bytes += pool.getName().equals("direct") ? pool.getMemoryUsed() : 0;
    }
    // Netty may allocate past the JDK's pool, and then counts that itself.
    bytes += Math.max(0, PlatformDependent.usedDirectMemory());
    var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    return new Usage(bytes, system.getOpenFileDescriptorCount());
  }

  @Override
  public String toString() {
    return "%.1f MiB, %d descriptors".formatted(bytes / (double) (1 << 20), descriptors);
  }
}
