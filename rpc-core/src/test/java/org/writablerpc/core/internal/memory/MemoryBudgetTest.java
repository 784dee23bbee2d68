package org.writablerpc.core.internal.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.writablerpc.core.internal.memory.MemoryBudget.Account;

class MemoryBudgetTest {
  private static final long MIB = 1 << 20;

  private final MemoryBudget budget = new MemoryBudget(64 * MIB);
  private final Account one = budget.newAccount();
  private final Account other = budget.newAccount();

  @Test
  void loneAccountGetsThreeQuartersOfTheBound() {
    assertTrue(one.tryCharge(48 * MIB));
    assertFalse(one.tryCharge(1));
  }

  @Test
  void accountGetsThreeQuartersOfWhatOthersLeave() {
    one.charge(48 * MIB);

    assertTrue(other.tryCharge(12 * MIB));
    assertFalse(other.tryCharge(1));
  }

  @Test
  void refusedChargeHoldsNothing() {
    assertFalse(one.tryCharge(49 * MIB));

    assertEquals(0, one.held());
    assertEquals(0, budget.used());
  }

  @Test
  void finishedWorkMayUseTheWholeBoundAndNoMore() {
    one.charge(40 * MIB);

    assertTrue(other.tryChargeBeyondShare(24 * MIB));
    assertFalse(other.tryChargeBeyondShare(1));
  }

  @Test
  void emptyAccountCanAffordASmallCallWhenTheBoundIsSpent() {
    one.charge(65 * MIB);

    assertTrue(other.tryCharge(1000));
    assertFalse(other.tryCharge(MIB));
  }

  @Test
  void busyAccountsSettleAtEqualParts() {
    long call = MIB / 16;
    one.charge(48 * MIB);

    for (int round = 0; round < 1000; round++) {
      for (Account account : new Account[] {one, other}) {
        account.release(Math.min(call, account.held()));
        boolean admitted = true;
        while (admitted) {
          admitted = account.tryCharge(call);
        }
      }
    }

    assertEquals((double) one.held(), (double) other.held(), 4.0 * call);
  }

  @Test
  void onlyRefusalsOfModestAccountsAreCounted() {
    one.charge(48 * MIB);

    assertFalse(one.tryCharge(MIB));
    assertEquals(0, budget.refusalsOfModestAccounts());
    assertFalse(other.tryCharge(13 * MIB));
    assertEquals(1, budget.refusalsOfModestAccounts());
  }

  @Test
  void concurrentChargesLeaveNothingBehind() {
    IntStream.range(0, 8).parallel().forEach(seed -> {
      SplittableRandom random = new SplittableRandom(seed);
      for (int i = 0; i < 50_000; i++) {
        Account account = random.nextBoolean() ? one : other;
        long bytes = random.nextLong(1L << random.nextInt(27));
        if (account.tryCharge(bytes)) {
          account.release(bytes);
        }
      }
    });

    assertEquals(0, one.held());
    assertEquals(0, other.held());
    assertEquals(0, budget.used());
  }
}
