package org.writablerpc.core.internal.nativewire;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.call.DeduplicationKey;
import org.writablerpc.core.internal.call.Failure;
import org.writablerpc.core.internal.call.Target;
import org.writablerpc.core.internal.memory.Limits;
import org.writablerpc.core.internal.transport.CallFields;
import org.writablerpc.core.internal.transport.ConnectionCodec;
import org.writablerpc.core.internal.transport.FrameType;
import org.writablerpc.core.internal.transport.Handshake;
import org.writablerpc.core.internal.transport.Hello;
import org.writablerpc.core.internal.transport.OutgoingFrame;
import org.writablerpc.core.internal.transport.Payload;
import org.writablerpc.io.internal.bytes.ByteSink;

/** Either side of this library's own wire. */
final class NativeConnectionCodec extends NativeFraming
    implements ConnectionCodec.Server, ConnectionCodec.Client {
  private final Handshake handshake;
  private final Opening opening = new Opening();

  public NativeConnectionCodec(Handshake handshake) {
    this.handshake = handshake;
  }

  @Override
  public boolean readOpening(ByteBuffer in) throws IOException {
    return opening.read(in);
  }

  @Override
  public void greet(Hello hello) {
    handshake.sendOpening(Opening.bytes());
    handshake.send(HelloFrames.write(hello));
  }

  @Override
  public void onHello(Payload payload) throws IOException {
    handshake.complete(HelloFrames.read(payload));
  }

  @Override
  public void turnAway(Failure failure) {
    handshake.sendOpening(Opening.bytes());
    handshake.send(
        FailureFrames.fields(FrameType.REFUSED, failure, Limits.MIN_FRAME_BYTES).finish(0));
  }

  @Override
  public OutgoingFrame controlFrame(FrameType type, int id) {
    return FrameWriter.empty(type, id);
  }

  @Override
  public boolean answersPings() {
    return true;
  }

  @Override
  public CallFields readCall(Payload payload) throws IOException {
    return CallFrames.read(payload);
  }

  @Override
  public Target readTarget(CallFields call) throws IOException {
    return CallFrames.readTarget(call);
  }

  @Override
  public ByteSink writeFailure(Failure failure, int limit) {
    return FailureFrames.write(failure, limit);
  }

  @Override
  public void prepare(OutgoingFrame call, long nanosLeft, @Nullable DeduplicationKey key) {
    CallFrames.prepare(call, nanosLeft, key);
  }

  @Override
  public Failure readFailure(Payload payload) throws IOException {
    return FailureFrames.read(payload);
  }
}
