package org.writablerpc.server;

import java.io.Reader;

import java.io.IOException;
import java.net.ProtocolException;
import java.security.Principal;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.core.internal.memory.MemoryBudget;
import org.writablerpc.core.internal.loop.Loop;
import org.writablerpc.core.internal.loop.CallbackJob;
import org.writablerpc.core.internal.call.CallFailures;
import org.writablerpc.core.internal.method.StreamDescriptor;
import org.writablerpc.core.internal.nativewire.ExceptionFrames;
import org.writablerpc.core.internal.stream.StreamOwner;
import org.writablerpc.core.internal.stream.InboundStream;
import org.writablerpc.core.internal.stream.OutboundStream;
import org.writablerpc.core.internal.stream.Pump;
import org.writablerpc.core.internal.stream.Window;
import org.writablerpc.core.internal.transport.CallFields;
import org.writablerpc.core.internal.call.Failure;
import org.writablerpc.core.internal.call.FrameLimit;
import org.writablerpc.core.internal.transport.FrameType;
import org.writablerpc.core.internal.nativewire.FrameWriter;
import org.writablerpc.core.internal.transport.OutgoingFrame;
import org.writablerpc.core.internal.transport.Payload;
import org.writablerpc.core.internal.call.Printable;

/** A call that takes a stream, returns one, or both. Its reply follows the last item. */
final class StreamingCall extends HandlerCall implements StreamOwner {
  private final @Nullable InboundStream upload;
  private final @Nullable OutboundStream download;

  private final ReturnedStreams returned = new ReturnedStreams();
  private volatile InboundStream.@Nullable Reader reader;
  private volatile boolean pumping;

  // The loop's.
  private boolean hasThread;
  private boolean opened;

  StreamingCall(
      ServerConnection connection,
      int id,
      ServedMethod method,
      Payload payload,
      CallFields fields) {
    super(connection, id, method, payload, fields);
    StreamDescriptor in = method.remote.upload();
    StreamDescriptor out = method.remote.download();
    upload = in == null ? null : new InboundStream(this, in, false);
    download = out == null ? null : new OutboundStream(this, out.codec());
  }

  @Override
  public ServedMethod streamingMethod() {
    return method;
  }

  @Override
  public void start(@Nullable Principal caller) {
    StreamDescriptor out = method.remote.download();
    boolean needsThread = handlerWaitsForItems() || (out != null && out.isBlocking());
    hasThread = needsThread && connection.server.streamThreads.tryTake(connection);
    if (needsThread && !hasThread) {
      deny(Failure.neverRan(
          Status.OVERLOADED, "the server has no thread for another stream; see maxStreamThreads"));
    } else if (!charge.tryAdd(OutboundStream.IDLE_BYTES) || (upload != null && !upload.tryOpen())) {
      deny(Failure.neverRan(Status.OVERLOADED, "the server has no room now for another stream"));
    } else {
      super.start(caller);
    }
  }

  /** Such a handler runs for as long as its caller likes, so it takes no other handler's place. */
  private boolean handlerWaitsForItems() {
    StreamDescriptor in = method.remote.upload();
    return in != null && (in.isBlocking() || (download == null && !method.remote.isAsync()));
  }

  @Override
  @Nullable
  Executor executor() {
    Executor chosen = super.executor();
    return chosen == null && handlerWaitsForItems() ? connection.server.loops::runBlocking : chosen;
  }

  @Override
  @Nullable
  Object @Nullable [] decode() {
    @Nullable Object[] whole = super.decode();
    if (whole == null || upload == null) {
      return whole;
    }
    @Nullable Object[] arguments = Arrays.copyOf(whole, whole.length + 1);
    InboundStream.Reader made = upload.newReader();
    reader = made;
    arguments[whole.length] = made.view();
    return arguments;
  }

  @Override
  @Nullable
  Object invoke(@Nullable Object[] arguments) throws Throwable {
    Object result = super.invoke(arguments);
    returned.add(result);
    return result;
  }

  @Override
  boolean answer(@Nullable Object result, @Nullable Throwable thrown) {
    StreamDescriptor items = method.remote.download();
    if (items == null || thrown != null) {
      return end(result, thrown);
    }
    if (result == null || !items.form().isInstance(result)) {
      String wanted = items.form().getSimpleName();
      return end(null, new NullPointerException(method.remote + " returned no " + wanted));
    }
    OutboundStream outflow = Objects.requireNonNull(download);
    loop().execute(() -> open(outflow));
    pumping = true;
    Pump.start(result, outflow, this, failure -> {
      end(null, failure);
      pumping = false;
      outflow.afterItems(this);
    });
    return false;
  }

  /** A frame without items tells the caller that the handler has returned. */
  private void open(OutboundStream outflow) {
    if (!outflow.isStopped()) {
      opened = true;
      send(FrameWriter.signal(FrameType.ITEMS, id));
      outflow.grant(Window.FIRST_BYTES);
    }
  }

  /** An item that was lost fails the call, whatever the handler made of that. */
  private boolean end(@Nullable Object result, @Nullable Throwable thrown) {
    returned.close(thrown);
    Failure fault = upload == null ? null : upload.fault();
    Failure unsent = fault == null && download != null ? download.fault() : null;
    if (unsent != null) {
      fault = connection.server.disclosure.ofUnsent(method.remote, connection.peer(), unsent);
    }
    if (fault == null || isCancelled()) {
      return super.answer(result, thrown);
    }
    fail(fault.after("on the server, "));
    return true;
  }

  /** Takes one of the call's later frames, which is not charged. On the loop. */
  void onFrame(FrameType type, Payload payload) throws IOException {
    if (type == FrameType.CREDIT && download != null && opened) {
      download.grant(Credit.read(payload));
    } else if (type == FrameType.CREDIT || upload == null) {
      throw new ProtocolException("a " + type + " frame came for a call that expects none");
    } else if (type == FrameType.ITEMS) {
      upload.add(payload);
    } else if (type == FrameType.RESULT) {
      upload.end(() -> null);
    } else if (charge.tryAdd(payload.length())) {
      upload.end(() -> readThrown(payload));
    } else {
      onRefused(payload.length() + FrameType.PREFIX_BYTES);
    }
  }

  void onRefused(int frameBytes) {
    if (upload != null) {
      upload.refuse(frameBytes, connection.server.hello.maxFrameBytes());
    }
  }

  private Throwable readThrown(Payload payload) {
    try {
      return ExceptionFrames.read(method.remote, payload, charge, this::describe);
    } catch (IOException e) {
      return describe(Failure.ofValue("cannot read the caller's exception", e, true));
    }
  }

  @Override
  void onEnded() {
    if (download != null) {
      download.stop();
    }
    if (upload != null) {
      upload.close();
      Status status = nanosLeft() <= 0 ? Status.DEADLINE_EXCEEDED : Status.CANCELLED;
      upload.cut(new Failure(status, true, "the call has ended", null));
    }
    InboundStream.Reader made = reader;
    if (made != null) {
      made.onCut();
    }
    if (isCancelled() && !pumping && !method.interceptors.isEmpty()) {
      spawn(() -> returned.close(null)); // An interceptor may never come back with them.
    }
  }

  @Override
  void letGo() {
    super.letGo();
    if (hasThread && !pumping) {
      hasThread = false;
      connection.server.streamThreads.giveBack(connection);
    }
  }

  @Override
  public Loop loop() {
    return connection.loop;
  }

  @Override
  public MemoryBudget.Account account() {
    return connection.account;
  }

  @Override
  public FrameLimit frameLimit() {
    return connection.replyLimit();
  }

  @Override
  public void send(OutgoingFrame frame) {
    frame.id(id);
    connection.send(frame);
  }

  @Override
  public void submit(Runnable signal) {
    new CallbackJob(method.signalHabit, lane(), within(this, signal)).submitTo(loop());
  }

  @Override
  public void spawn(Runnable work) {
    connection.server.loops.runBlocking(within(this, work));
  }

  @Override
  public void onInflowCut() {
    send(FrameWriter.signal(FrameType.STOP, id));
  }

  @Override
  public RpcException describe(Failure failure) {
    String message = "The stream to %s from %s failed (%s): %s"
        .formatted(
            method.remote, connection.peer(), failure.status(), Printable.of(failure.reason()));
    return CallFailures.mark(new RpcException(failure.status(), message, true, failure.cause()));
  }
}
