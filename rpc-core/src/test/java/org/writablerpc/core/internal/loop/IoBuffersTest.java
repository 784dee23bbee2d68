package org.writablerpc.core.internal.loop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class IoBuffersTest {
  private final IoBuffers buffers = new IoBuffers();

  @AfterEach
  void close() {
    buffers.close();
  }

  private ByteBuf read() {
    return buffers.forReads().newHandle().allocate(ByteBufAllocator.DEFAULT);
  }

  @Test
  void readsShareOneBuffer() {
    ByteBuf first = read();
    first.release();

    ByteBuf second = read();
    second.release();

    assertSame(first, second);
  }

  @Test
  void bufferThatNettyReleasedTwiceIsNotLentAgain() {
    read().release(2);

    ByteBuf next = read();

    assertEquals(7, next.writeByte(7).readByte());
    next.release();
  }
}
