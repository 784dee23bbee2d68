package org.writablerpc.client;

import java.io.IOException;
import java.net.ProtocolException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.core.internal.memory.MemoryBudget;
import org.writablerpc.core.internal.loop.Loop;
import org.writablerpc.core.internal.loop.CallbackJob;
import org.writablerpc.core.internal.method.StreamDescriptor;
import org.writablerpc.core.internal.nativewire.ExceptionFrames;
import org.writablerpc.core.internal.scope.CallScope;
import org.writablerpc.core.internal.stream.StreamOwner;
import org.writablerpc.core.internal.stream.InboundStream;
import org.writablerpc.core.internal.stream.OutboundStream;
import org.writablerpc.core.internal.stream.Pump;
import org.writablerpc.core.internal.call.Failure;
import org.writablerpc.core.internal.call.FrameLimit;
import org.writablerpc.core.internal.transport.FrameType;
import org.writablerpc.core.internal.nativewire.FrameWriter;
import org.writablerpc.core.internal.transport.OutgoingFrame;
import org.writablerpc.core.internal.transport.Payload;

/**
 * The streams of one call on the client.
 *
 * <p>Invariant: nothing is sent or taken from the source until the server has been heard from, and
 * until then the call may still move to another server.
 */
final class CallStreams implements StreamOwner {
  final @Nullable InboundStream download;

  private final ClientCall call;
  private final Stub stub;
  private final @Nullable CallScope parent;
  private final @Nullable OutboundStream upload;
  private final @Nullable Object source;

  /** A publisher may fail before the server has said what it accepts. */
  private volatile FrameLimit frameLimit = FrameLimit.LEAST;

  private volatile @Nullable Throwable uploadFailure;

  /** The loop's. Set by the server's first frame. */
  private @Nullable ClientConnection connection;

  /** Reserves the window for the results, or throws. */
  CallStreams(ClientCall call, Stub stub, @Nullable Object[] arguments, Terms terms)
      throws Exception {
    this.call = call;
    this.stub = stub;
    parent = terms.parent();
    StreamDescriptor out = stub.remote.upload();
    StreamDescriptor in = stub.remote.download();
    source = out == null ? null : arguments[arguments.length - 1];
    if (out != null && source == null) {
      throw stub.exception(Failure.neverRan(Status.BAD_DATA, "its stream is null"));
    }
    upload = out == null ? null : new OutboundStream(this, out.codec());
    download = in == null ? null : new InboundStream(this, in, true);
    if (download != null && !download.tryOpen()) {
      throw stub.exception(
          Failure.neverRan(Status.OVERLOADED, "the client has no room now for another stream"));
    }
  }

  boolean hasBegun() {
    return connection != null;
  }

  /** What ended the upload early. The caller gets that, whatever the handler made of it. */
  @Nullable
  Throwable uploadFailure() {
    return uploadFailure;
  }

  void start() {
    if (upload != null) {
      OutboundStream outflow = upload;
      Pump.start(Objects.requireNonNull(source), outflow, this, thrown -> end(outflow, thrown));
    }
  }

  private void end(OutboundStream outflow, @Nullable Throwable thrown) {
    if (outflow.isStopped()) {
      return;
    }
    Failure fault = outflow.fault();
    OutgoingFrame last;
    if (fault != null) {
      uploadFailure = call.exception(fault);
      last = new OutgoingFrame(fault.toFrame(frameLimit.bytes()));
    } else if (thrown != null) {
      uploadFailure = asOwn(thrown);
      last = new OutgoingFrame(
          ExceptionFrames.write(stub.remote, "the caller's stream", thrown, null, frameLimit));
    } else {
      last = FrameWriter.signal(FrameType.RESULT, 0);
    }
    outflow.afterItems(() -> {
      if (!outflow.isStopped()) {
        send(last);
      }
    });
  }

  /** The failure of some other call, which feeds this one, must not say that this never ran. */
  private Throwable asOwn(Throwable thrown) {
    Throwable inner = thrown instanceof IOException ? thrown.getCause() : thrown;
    return inner instanceof RpcException other
        ? call.exception(
            new Failure(other.status(), true, "its stream failed: " + other.getMessage(), thrown))
        : thrown;
  }

  /** Takes a frame, which is not charged. On the loop. */
  void onFrame(ClientConnection from, FrameType type, Payload payload) throws IOException {
    if (connection == null) {
      connection = from;
      frameLimit = from.frameLimit();
    }
    if (type == FrameType.ITEMS && download != null) {
      call.onOpened();
      download.add(payload);
    } else if (type == FrameType.CREDIT && upload != null) {
      upload.grant(Credit.read(payload));
    } else if (type == FrameType.STOP && upload != null) {
      upload.stop();
    } else {
      throw new ProtocolException("a " + type + " frame came for a call that expects none");
    }
  }

  void close() {
    if (upload != null) {
      upload.stop();
    }
    if (download != null) {
      download.close();
    }
  }

  @Override
  public Loop loop() {
    return stub.client.loop;
  }

  @Override
  public MemoryBudget.Account account() {
    return stub.client.account;
  }

  @Override
  public FrameLimit frameLimit() {
    return frameLimit;
  }

  @Override
  public void send(OutgoingFrame frame) {
    frame.id(call.id);
    Objects.requireNonNull(connection).link.send(frame);
  }

  @Override
  public void submit(Runnable signal) {
    new CallbackJob(stub.habit, stub.client.lane, signal).submitTo(loop());
  }

  @Override
  public void spawn(Runnable work) {
    stub.client.loops.runBlocking(CallScope.within(parent, work));
  }

  @Override
  public void onInflowCut() {
    stub.client.giveUp(call, Status.CANCELLED, "its stream was closed");
  }

  @Override
  public RpcException describe(Failure failure) {
    return stub.traced(stub.rpcException(failure, call.lastServer));
  }
}
