package org.writablerpc.hadoop;

import java.io.IOException;
import java.lang.reflect.Method;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.ipc.protobuf.RpcHeaderProtos.RpcResponseHeaderProto.RpcErrorCodeProto;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.io.internal.body.ExceptionCodec;

/** Gives a caller the exceptions that code written for Hadoop's proxies catches. */
final class Exceptions {
  private static final boolean HAS_HADOOP =
      HadoopWritables.findHadoops("ipc.RemoteException") != null;

  /** How Hadoop carries an exception that is no IOException: in the text of a plain one. */
  private static final Pattern WRAPPED = Pattern.compile("([\\w.$]++)(?:: (.*))?", Pattern.DOTALL);

  private Exceptions() {}

  /** Whether there is a {@code RemoteException}, and the method may throw it. */
  static boolean canThrowRemote(Method method) {
    return HAS_HADOOP
        && Stream.of(method.getExceptionTypes())
            .anyMatch(type -> type.isAssignableFrom(IOException.class));
  }

  static IOException wrap(RpcException failure) {
    IOException wrapper;
    if (HAS_HADOOP && failure.getCause() instanceof RemoteError error) {
      wrapper = Remote.of(error);
    } else if (failure.status() == Status.DEADLINE_EXCEEDED) {
      wrapper = new SocketTimeoutException(failure.getMessage());
    } else if (failure.getCause() instanceof ConnectException) {
      wrapper = new ConnectException(failure.getMessage());
    } else {
      wrapper = new IOException(failure.getMessage());
    }
    wrapper.initCause(failure);
    return wrapper;
  }

  /** The handler's exception, as far as the native wire would throw it as itself. */
  static ExceptionCodec.@Nullable Rebuilt rebuild(RemoteError error, ExceptionCodec codec)
      throws IOException {
    String message = RemoteError.withoutTrace(error.text);
    Matcher wrapped = WRAPPED.matcher(message);
    ExceptionCodec.Rebuilt inner =
        error.className.equals(IOException.class.getName()) && wrapped.matches()
            ? codec.rebuild(wrapped.group(1), wrapped.group(2))
            : null;
    return inner != null ? inner : codec.rebuild(error.className, message);
  }

  /** Apart, so that it is linked only where Hadoop is. */
  private static final class Remote {
    static IOException of(RemoteError error) {
      for (RpcErrorCodeProto code : RpcErrorCodeProto.values()) {
        if (code.getNumber() == error.code) {
          return new RemoteException(error.className, error.text, code);
        }
      }
      return new RemoteException(error.className, error.text);
    }
  }
}
