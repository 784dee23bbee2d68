package org.writablerpc.core.internal.loop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.core.internal.loop.LoopFixture.LIMIT_SECONDS;
import static org.writablerpc.core.internal.loop.LoopFixture.await;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.writablerpc.core.internal.loop.LoopFixture.TestJob;

/** A seeded mix of all that can be asked of a loop. The seed fixes the steps, not their timing. */
class LoopStressTest {
  private static final int LOOPS = 2;

  /** Steps come in runs of one kind, since a loop resigns only after several lone calls. */
  private static final int LONGEST_RUN = 40;

  private enum Step {
    TASK,
    CALL,
    CALL_UNTIL_TIMER,
    INTERRUPTED_CALL,
    DRIVE_AS_STREAM,
    DRIVE_AS_STREAM_UNTIL_TIMER,
    TIMER,
    QUICK_JOB,
    BLOCKING_JOB,
    THROWING_JOB,
    SELF_INTERRUPTING_JOB,
    NESTED_CALL_JOB
  }

  private final Set<String> violations = ConcurrentHashMap.newKeySet();
  private final Set<Thread> callers = ConcurrentHashMap.newKeySet();
  private final BlockingHistory sharedHistory = new BlockingHistory();
  private final AdaptiveSpin adaptiveSpin = new AdaptiveSpin();
  private AtomicIntegerArray runs;
  private CountDownLatch unfinished;

  @ParameterizedTest(name = "seed {0}, {1} callers")
  @CsvSource({"1, 1, 2000", "2, 2, 1500", "3, 4, 1000", "4, 16, 400"})
  void everythingRunsOnceAndUnderOneOwner(long seed, int callerCount, int steps) throws Exception {
    runs = new AtomicIntegerArray(callerCount * steps);
    unfinished = new CountDownLatch(runs.length());
    LoopGroup group = LoopGroup.forClients(null);
    List<Watched> loops = new ArrayList<>();
    for (int i = 0; i < Math.min(LOOPS, Runtime.getRuntime().availableProcessors()); i++) {
      loops.add(new Watched(group.next()));
    }

    try {
      SplittableRandom seeds = new SplittableRandom(seed);
      List<FutureTask<?>> running = new ArrayList<>();
      for (int i = 0; i < callerCount; i++) {
        SplittableRandom random = seeds.split();
        int firstId = i * steps;
        running.add(startCaller(() -> takeSteps(loops, random, firstId, firstId + steps)));
      }
      for (FutureTask<?> caller : running) {
        caller.get(LIMIT_SECONDS, TimeUnit.SECONDS);
      }
      await(unfinished);
    } finally {
      group.close().get(LIMIT_SECONDS, TimeUnit.SECONDS);
    }

    assertEquals(Set.of(), violations);
    for (int id = 0; id < runs.length(); id++) {
      assertEquals(1, runs.get(id), "Runs of step " + id);
    }
    for (Watched watched : loops) {
      assertEquals(watched.tasks.get(), watched.tasksSeenByOwners, "An owner missed a write");
      assertTrue(watched.owners.size() > 1, "The loop never changed threads");
    }
  }

  private FutureTask<?> startCaller(Runnable steps) {
    FutureTask<?> result = new FutureTask<>(steps, null);
    Thread thread = new Thread(result, "stress-caller");
    thread.setDaemon(true);
    callers.add(thread);
    thread.start();
    return result;
  }

  private void takeSteps(List<Watched> loops, SplittableRandom random, int firstId, int endId) {
    for (int id = firstId; id < endId; ) {
      Watched watched = loops.get(random.nextInt(loops.size()));
      Step step =
          random.nextBoolean() ? Step.CALL : Step.values()[random.nextInt(Step.values().length)];
      int length = 1 + random.nextInt(step == Step.THROWING_JOB ? 2 : LONGEST_RUN);
      for (int end = Math.min(endId, id + length); id < end; id++) {
        take(step, watched, id, random.nextLong(3 * Watchdog.TICK_NANOS));
      }
      if (random.nextInt(4) == 0) {
        // Long enough, at times, for the watchdog to adopt a free loop and to fall asleep.
        LockSupport.parkNanos(random.nextLong(20 * Watchdog.TICK_NANOS));
      }
    }
  }

  private void take(Step step, Watched on, int id, long nanos) {
    Runnable finish = on.task(() -> finish(id));
    switch (step) {
      case TASK -> on.loop.execute(finish);
      case CALL -> on.call(finish, 0);
      case CALL_UNTIL_TIMER -> on.call(finish, nanos);
      case INTERRUPTED_CALL -> {
        Thread.currentThread().interrupt();
        on.call(finish, nanos / 8);
        check(Thread.interrupted(), "a caller lost its interrupt flag");
      }
      case DRIVE_AS_STREAM -> on.driveAsStream(finish, 0);
      case DRIVE_AS_STREAM_UNTIL_TIMER -> on.driveAsStream(finish, nanos);
      case TIMER -> on.loop.execute(on.task(() -> on.schedule(finish, nanos)));
      case QUICK_JOB -> on.submit(sharedHistory, () -> {}, finish);
      case BLOCKING_JOB ->
        on.submit(new BlockingHistory(), () -> LockSupport.parkNanos(nanos), finish);
      case THROWING_JOB ->
        on.submit(
            sharedHistory,
            () -> {
              finish(id);
              throw new Expected();
            },
            finish);
      case SELF_INTERRUPTING_JOB ->
        on.submit(new BlockingHistory(), () -> Thread.currentThread().interrupt(), finish);
      case NESTED_CALL_JOB -> on.submit(new BlockingHistory(), () -> on.call(() -> {}, 0), finish);
    }
    check(!Thread.interrupted(), "a caller got an interrupt from nowhere");
  }

  private void finish(int id) {
    if (runs.incrementAndGet(id) == 1) {
      unfinished.countDown();
    }
  }

  /** The loop catches what its tasks throw, so they report here. */
  private void check(boolean holds, String violation) {
    if (!holds) {
      violations.add(violation);
    }
  }

  /** A loop whose tasks and jobs check the rules as they run. */
  private final class Watched {
    final Loop loop;
    final AtomicInteger tasks = new AtomicInteger();
    final Set<Thread> owners = ConcurrentHashMap.newKeySet();

    /** Unsynchronized on purpose: the hand-over alone must carry it from owner to owner. */
    int tasksSeenByOwners;

    private final AtomicInteger inTask = new AtomicInteger();
    private final JobSource source = new JobSource();

    Watched(Loop loop) {
      this.loop = loop;
    }

    Runnable task(Runnable body) {
      return () -> {
        check(inTask.incrementAndGet() == 1, "two tasks ran at once");
        check(loop.isOwner(), "a task ran on a thread that is not the owner");
        owners.add(Thread.currentThread());
        tasks.incrementAndGet();
        tasksSeenByOwners++;
        body.run();
        inTask.decrementAndGet();
      };
    }

    /** Waits as a blocking call does, for an answer that comes after the delay. */
    void call(Runnable onAnswer, long delayNanos) {
      Waiter waiter = new Waiter(adaptiveSpin);
      if (!loop.executeAndAwait(start(waiter, onAnswer, delayNanos), waiter)) {
        waiter.awaitUninterruptibly();
      }
      check(waiter.isSignalled(), "a call returned before its answer");
      check(!loop.isOwner(), "a caller kept the loop");
    }

    /** Waits as the end of a stream does, and never says that it has left. */
    void driveAsStream(Runnable onAnswer, long delayNanos) {
      Waiter waiter = new Waiter(adaptiveSpin);
      loop.execute(start(waiter, onAnswer, delayNanos));
      loop.driveForStream(waiter);
      waiter.awaitUninterruptibly();
      check(!loop.isOwner(), "a stream thread kept the loop");
    }

    private Runnable start(Waiter waiter, Runnable onAnswer, long delayNanos) {
      Runnable answer = () -> {
        onAnswer.run();
        loop.endWait();
        waiter.signal();
      };
      return task(() -> {
        loop.beginWait();
        if (delayNanos == 0) {
          loop.afterBatch(answer);
        } else {
          schedule(answer, delayNanos);
        }
      });
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task reports for itself.
    void schedule(Runnable task, long delayNanos) {
      long due = loop.now() + delayNanos;
      loop.schedule(
          () -> {
            check(loop.now() >= due, "a timer fired early");
            task.run();
          },
          delayNanos);
    }

    void submit(BlockingHistory history, Runnable body, Runnable next) {
      Job job = new TestJob(history, source, () -> {
        check(!loop.isOwner(), "a job ran as the owner");
        check(!callers.contains(Thread.currentThread()), "a job ran on a caller's thread");
        check(!Thread.currentThread().isInterrupted(), "a job inherited an interrupt");
        body.run();
        return next;
      });
      loop.execute(task(() -> loop.submit(job)));
    }
  }

  private static final class Expected extends Error {
    Expected() {
      super("Thrown by the test", null, false, false);
    }
  }
}
