package org.writablerpc.io.internal.body;

import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import java.io.IOException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class ExceptionBuilderTest {
  /** No constructor of these can be given a message. */
  static class Coded extends Exception {
    Coded(int code) {
      super("code " + code);
    }
  }

  static final class FirstSeenOnAFullStack extends Coded {
    FirstSeenOnAFullStack(int code) {
      super(code);
    }
  }

  @Test
  void overflowWhileAClassIsInspectedIsNotRemembered() throws Exception {
    assertInstanceOf(Coded.class, build(Coded.class));
    Class<?> type = new FirstSeenOnAFullStack(1).getClass();
    FutureTask<Throwable> deep = new FutureTask<>(() -> buildAsDeepAsPossible(type));
    new Thread(null, deep, "deep", 256 * 1024).start();
    deep.get();

    assertInstanceOf(type, build(type));
  }

  @SuppressWarnings("InfiniteRecursion")
  private static Throwable buildAsDeepAsPossible(Class<?> type) throws IOException {
    try {
      return buildAsDeepAsPossible(type);
    } catch (StackOverflowError e) {
      return build(type);
    }
  }

  private static Throwable build(Class<?> type) throws IOException {
    return new ExceptionBuilder(type, "code 7", blank -> {}).build("code 7", null);
  }
}
