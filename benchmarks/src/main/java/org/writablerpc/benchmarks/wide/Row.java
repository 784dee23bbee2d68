package org.writablerpc.benchmarks.wide;

import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Predicate;

/** A line of a table: one kind of call, which can be made at any size. */
record Row(String name, Setup setup) {
  interface Setup {
    /** Starts the rig and makes the input. Neither is timed. */
    Call prepare(Rig rig, int size) throws Exception;
  }

  /** What is timed, and the check of its reply, which is not. */
  record Call(Callable<?> action, Predicate<Object> isRight) {
    static Call expecting(Object reply, Callable<?> action) {
      return new Call(action, actual -> Objects.deepEquals(reply, actual));
    }
  }
}
