package org.writablerpc.core.spi;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.protocol.Protocol;
import org.writablerpc.core.protocol.RemoteMethod;
import org.writablerpc.core.protocol.Thrown;
import org.writablerpc.core.wire.CallFields;
import org.writablerpc.core.wire.Failure;
import org.writablerpc.core.wire.FrameLimit;
import org.writablerpc.core.wire.FrameType;
import org.writablerpc.core.wire.FrameWriter;
import org.writablerpc.core.wire.Payload;
import org.writablerpc.core.wire.Target;
import org.writablerpc.io.codec.ByteSink;
import org.writablerpc.io.codec.MemoryMeter;

/** One method's frames in this library's own protocol, whose bodies are compact. */
final class NativeSpelling implements ServerSpelling, ClientSpelling {
  private final RemoteMethod method;
  private final byte[] target;
  private final boolean exact;

  NativeSpelling(Protocol protocol, RemoteMethod method) {
    this.method = method;
    target = new Target(protocol.name(), protocol.version(), method.signature()).toBytes();
    exact = protocol.methods().stream().anyMatch(method::differsOnlyInBoxes);
  }

  @Override
  public byte[] target() {
    return target;
  }

  @Override
  public List<byte[]> aliases() {
    return List.of();
  }

  @Override
  public boolean isKeyed() {
    return method.isDeduplicated();
  }

  @Override
  public ByteSink writeCall(
      @Nullable Object[] arguments, Map<String, String> headers, int capacity, int limit)
      throws IOException {
    FrameWriter fields = CallFields.write(target, isKeyed(), headers, capacity);
    ByteSink frame = (exact ? CallFields.exact(fields) : fields).body(limit);
    @Nullable
    Object[] whole =
        method.upload() == null ? arguments : Arrays.copyOf(arguments, arguments.length - 1);
    method.arguments().write(frame, whole);
    return frame;
  }

  @Override
  public @Nullable Object[] readArguments(Payload call, int bodyStart, MemoryMeter meter)
      throws IOException {
    return method.arguments().read(call.bytes(), bodyStart, call.length() - bodyStart, meter);
  }

  @Override
  public ByteSink writeResult(@Nullable Object value, int capacity, int limit) throws IOException {
    ByteSink frame = new FrameWriter(FrameType.RESULT, capacity).body(limit);
    method.result().writeOne(frame, value);
    return frame;
  }

  @Override
  public @Nullable Object readResult(Payload reply, MemoryMeter meter) throws IOException {
    int start = reply.bodyStart();
    return method.result().readOne(reply.bytes(), start, reply.length() - start, meter);
  }

  @Override
  public ByteSink writeThrown(Throwable thrown, @Nullable String standIn, FrameLimit limit) {
    return Thrown.write(method, "the handler", thrown, standIn, limit);
  }

  @Override
  public Throwable readThrown(
      Payload reply, MemoryMeter meter, Function<Failure, Exception> describe) throws IOException {
    return Thrown.read(method, reply, meter, describe);
  }

  @Override
  public IOException wrap(RpcException failure) {
    return new IOException(failure.getMessage(), failure);
  }
}
