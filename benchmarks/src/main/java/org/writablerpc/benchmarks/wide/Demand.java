package org.writablerpc.benchmarks.wide;

import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.stream.DoubleStream;
import org.writablerpc.benchmarks.wide.Row.Call;

/** A column of the table of features: how much is asked of each. */
enum Demand {
  SMALL("16 bytes", 16),

  /** A lone caller mostly waits, which hides what a feature costs in processor time. */
  CROWD("the same from 64 callers", 16),

  LARGE("1 MiB", 1 << 20);

  private static final int CALLERS = 64;
  private static final int CALLS_EACH = 250;
  private static final int CROWD_TRIES = 3;

  final String label;
  final int size;

  Demand(String label, int size) {
    this.label = label;
    this.size = size;
  }

  /** The time of one call; for a crowd, the time between two replies. */
  double nanos(Meter meter, Row row) {
    if (this != CROWD) {
      return meter.measure(row, size).nanos();
    }
    // A crowd starves the compiler, which then only seems to have finished.
    meter.measure(row, size);
    double[] tries = DoubleStream.generate(
            () -> meter.measure(inCrowd(row), size).nanos())
        .limit(meter == Meter.FULL ? CROWD_TRIES : 1)
        .sorted()
        .toArray();
    boolean failed = Double.isNaN(tries[tries.length - 1]);
    return failed ? Double.NaN : tries[tries.length / 2] / (CALLERS * CALLS_EACH);
  }

  private static Row inCrowd(Row row) {
    return new Row(row.name(), (rig, size) -> {
      Call call = row.setup().prepare(rig, size);
      Callable<Boolean> caller = () -> {
        boolean right = true;
        for (int i = 0; i < CALLS_EACH; i++) {
          right &= call.isRight().test(call.action().call());
        }
        return right;
      };
      return Call.expecting(true, () -> {
        boolean right = true;
        for (Future<Boolean> each : rig.callers.invokeAll(Collections.nCopies(CALLERS, caller))) {
          right &= each.get();
        }
        return right;
      });
    });
  }
}
