package org.writablerpc.core.internal.loop;

import java.security.AccessController;
import java.security.PrivilegedAction;
import org.jspecify.annotations.Nullable;

/**
 * Makes threads that inherit nothing from whoever happens to cause their start. A new thread would
 * otherwise take over that thread's group, priority, context loader, inheritable thread-locals and,
 * before JDK 24, the {@code Subject} that it runs as.
 */
public final class LibraryThreads {
  private LibraryThreads() {}

  /** Returns a daemon thread that has not been started. */
  public static Thread create(Runnable task, String name, @Nullable ClassLoader contextLoader) {
    return create(task, name, contextLoader, rootGroup());
  }

  // Only doPrivileged drops the inherited Subject, on the JDKs that have one.
  @SuppressWarnings({"removal", "ThreadPriorityCheck"})
  static Thread create(
      Runnable task, String name, @Nullable ClassLoader contextLoader, ThreadGroup group) {
    PrivilegedAction<Thread> make = () -> new LoopThread(group, task, name, contextLoader);
    Thread thread = AccessController.doPrivileged(make);
    thread.setPriority(Thread.NORM_PRIORITY);
    thread.setDaemon(true);
    return thread;
  }

  static ThreadGroup rootGroup() {
    ThreadGroup group = Thread.currentThread().getThreadGroup();
    while (group.getParent() != null) {
      group = group.getParent();
    }
    return group;
  }
}
