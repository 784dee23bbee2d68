package org.writablerpc.core.internal.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.core.Interleavings.explore;

import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Validate;
import org.junit.jupiter.api.Test;

class MemoryReservationTest {
  private static final long MIB = 1 << 20;

  private final MemoryBudget budget = new MemoryBudget(64 * MIB);
  private final MemoryBudget.Account account = budget.newAccount();

  @Test
  void closeReleasesWhatIsLeftOnce() throws Exception {
    MemoryReservation charge = chargeOf(account, 1000);
    charge.charge(500);
    charge.release(200);
    assertEquals(1300, account.held());

    charge.close();
    charge.close();

    assertEquals(0, account.held());
  }

  @Test
  void closedChargeCountsNothing() throws Exception {
    MemoryReservation charge = chargeOf(account, 1000);
    charge.close();

    charge.charge(500);
    charge.release(200);

    assertEquals(0, account.held());
  }

  @Test
  void refusalIsPermanentOnlyIfTheValueCouldNeverFit() {
    budget.newAccount().charge(40 * MIB);
    MemoryReservation charge = chargeOf(account, MIB);

    assertFalse(assertThrows(MemoryReservation.Refused.class, () -> charge.charge(47 * MIB))
        .isPermanent());
    assertTrue(assertThrows(MemoryReservation.Refused.class, () -> charge.charge(48 * MIB))
        .isPermanent());
    assertEquals(MIB, account.held());
  }

  @Test
  void everythingIsReleasedOnceHoweverCloseRaces() {
    explore(Race.class, 2, 100);
  }

  /** One charge, used and closed from several threads. Public, for Lincheck. */
  public static final class Race {
    private final MemoryBudget budget = new MemoryBudget(64 * MIB);
    private final MemoryBudget.Account account = budget.newAccount();
    private final MemoryReservation charge = chargeOf(account, 10_000);

    @Operation
    public void decode() {
      if (charge.tryAdd(7000)) {
        charge.release(3000);
      }
    }

    @Operation
    public void end() {
      charge.close();
    }

    @Validate
    public void validate() {
      charge.close();
      assertEquals(0, account.held());
      assertEquals(0, budget.used());
    }
  }

  private static MemoryReservation chargeOf(MemoryBudget.Account account, long bytes) {
    account.charge(bytes);
    return new MemoryReservation(account, bytes);
  }
}
