package org.writablerpc.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.junit.jupiter.api.function.Executable;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;

/** Assertions on how a call fails. */
public final class Failures {
  private Failures() {}

  public static RpcException neverRan(Status status, Executable call, String... mentions) {
    return check(assertThrows(RpcException.class, call), status, false, mentions);
  }

  public static RpcException neverRan(Status status, Future<?> call, String... mentions) {
    return check(failureOf(call), status, false, mentions);
  }

  public static RpcException mayHaveRun(Status status, Executable call, String... mentions) {
    return check(assertThrows(RpcException.class, call), status, true, mentions);
  }

  public static RpcException mayHaveRun(Status status, Future<?> call, String... mentions) {
    return check(failureOf(call), status, true, mentions);
  }

  public static RpcException failureOf(Future<?> call) {
    return assertInstanceOf(
        RpcException.class, assertThrows(ExecutionException.class, call::get).getCause());
  }

  public static void assertMentions(String text, String... mentions) {
    for (String mention : mentions) {
      assertTrue(text.contains(mention), "No \"" + mention + "\" in: " + text);
    }
  }

  private static RpcException check(
      RpcException failure, Status status, boolean mayHaveRun, String... mentions) {
    assertEquals(status, failure.status(), failure.getMessage());
    assertEquals(mayHaveRun, failure.mayHaveRun(), failure.getMessage());
    assertMentions(failure.getMessage(), mentions);
    return failure;
  }
}
