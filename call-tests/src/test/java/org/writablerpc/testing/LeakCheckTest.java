package org.writablerpc.testing;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.mock;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.writablerpc.internal.io.netty.buffer.ByteBuf;
import org.writablerpc.internal.io.netty.buffer.UnpooledByteBufAllocator;

class LeakCheckTest {
  @Test
  void unreleasedBufferFailsTheCheck() {
    ExtensionContext context = mock(ExtensionContext.class);
    doReturn(LeakCheckTest.class).when(context).getRequiredTestClass();
    LeakCheck check = new LeakCheck();
    check.afterAll(context);

    ByteBuf leaked = UnpooledByteBufAllocator.DEFAULT.directBuffer(16);
    try {
      Exception failure = assertThrows(IllegalStateException.class, () -> check.afterAll(context));
      assertTrue(failure.getMessage().contains("leak"), failure.getMessage());
    } finally {
      leaked.release();
      // The failed check reset the count, which this release made negative. Reset it again.
      assertThrows(IllegalStateException.class, () -> check.afterAll(context));
    }
  }
}
