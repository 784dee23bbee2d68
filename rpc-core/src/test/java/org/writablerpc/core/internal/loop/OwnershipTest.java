package org.writablerpc.core.internal.loop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.core.Interleavings.explore;

import java.util.concurrent.atomic.AtomicInteger;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Validate;
import org.junit.jupiter.api.Test;

class OwnershipTest {
  private final Ownership ownership = new Ownership();

  @Test
  void oneThreadHoldsAtATimeAndEachTicketHasOneTaker() {
    // Two threads leave few enough interleavings to reach those with several switches.
    explore(HandOver.class, 2, 500);
    explore(HandOver.class, 3, 100);
  }

  @Test
  void robbedOwnerCannotTakeTheLoopThatItsSuccessorSetAside() {
    assertTrue(ownership.tryAcquire());
    long ticket = ownership.setAside();
    assertTrue(ownership.tryTake(ticket));
    long successors = ownership.setAside();

    assertFalse(ownership.tryTake(ticket));
    assertTrue(ownership.tryTake(successors));
  }

  @Test
  void ticketForAFreeLoopIsStaleOnceSomebodyHasHadIt() {
    long ticket = ownership.state();
    assertTrue(ownership.tryAcquire());
    ownership.release();

    assertFalse(ownership.tryTake(ticket));
  }

  @Test
  void loopThatIsSetAsideIsNotFreeForCallers() {
    assertTrue(ownership.tryAcquire());
    ownership.setAside();

    assertFalse(ownership.tryAcquire());
  }

  /** The parts that threads play around one loop. Public, for Lincheck. */
  public static final class HandOver {
    private final Ownership ownership = new Ownership();
    private final AtomicInteger holders = new AtomicInteger();
    private final AtomicInteger turns = new AtomicInteger();
    private final AtomicInteger untakenTickets = new AtomicInteger();
    private String violation;

    @Operation
    public void callerDrives() {
      if (ownership.tryAcquire()) {
        beginTurn();
        release();
      }
      check(!isOwner(), "a caller is still the owner");
    }

    @Operation
    public void backgroundThreadRunsAJob() {
      if (ownership.tryAcquire()) {
        runJob();
      }
    }

    @Operation
    public void watchdogReassigns() {
      long seen = ownership.state();
      if (!Ownership.isHeld(seen) && ownership.tryTake(seen)) {
        if (!Ownership.isFree(seen)) {
          untakenTickets.decrementAndGet();
        }
        runJob();
      }
    }

    @Validate
    public void validate() {
      assertNull(violation);
      assertEquals(0, untakenTickets.get(), "Tickets given out, less tickets taken");
      assertTrue(Ownership.isFree(ownership.state()), "The last holder lets go");
    }

    private void runJob() {
      int turn = beginTurn();
      endTurn();
      untakenTickets.incrementAndGet();
      long ticket = ownership.setAside();
      check(!isOwner(), "a job runs as the owner");
      if (ownership.tryTake(ticket)) {
        untakenTickets.decrementAndGet();
        check(beginTurn() == turn + 1, "a stale ticket won");
        release();
      }
    }

    private int beginTurn() {
      ownership.adopt();
      check(holders.incrementAndGet() == 1, "two threads hold the loop");
      return turns.incrementAndGet();
    }

    private void endTurn() {
      check(isOwner(), "the holder is not the owner");
      holders.decrementAndGet();
    }

    private void release() {
      endTurn();
      ownership.release();
    }

    private boolean isOwner() {
      return ownership.isOwner(Thread.currentThread());
    }

    /** Lincheck takes what an operation throws for its result, so the validation reports this. */
    private void check(boolean holds, String otherwise) {
      if (!holds) {
        violation = otherwise;
      }
    }
  }
}
