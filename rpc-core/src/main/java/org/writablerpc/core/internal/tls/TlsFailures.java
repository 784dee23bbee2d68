package org.writablerpc.core.internal.tls;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslClosedEngineException;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.security.cert.X509Certificate;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.Status;
import org.writablerpc.core.internal.call.Failure;

/** Puts what the JDK and BoringSSL throw into the same plain words. */
final class TlsFailures {
  /**
   * Neither gives an alert from the peer a class of its own. It is not compiled here, since a full
   * heap may be the first failure, and a class that fails to initialize is lost for good.
   */
  private static final String REJECTION =
      "(?i)(Received fatal alert: |_ALERT_)\\w*(certificate|unknown_ca)";

  private TlsFailures() {}

  static @Nullable Failure explain(Throwable thrown) {
    if (thrown instanceof SslClosedEngineException) {
      return null; // A write has crossed the peer's orderly close, as it may without TLS.
    }
    boolean tls = false;
    String verdict = "";
    String details = "";
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      String message = cause.getMessage() == null ? "" : cause.getMessage();
      // The JDK's case has a dump of what the peer sent for its message.
      if (cause instanceof NotSslRecordException || message.contains("WRONG_VERSION_NUMBER")) {
        return Failure.neverRan(Status.UNAVAILABLE, "this side speaks TLS, and the peer does not");
      }
      tls |= cause instanceof SSLException;
      verdict += verdictOf(cause);
      if (tls && !details.contains(message)) {
        details += ": " + message;
      }
    }
    if (!tls) {
      return null;
    }
    return Pattern.compile(REJECTION).matcher(details).find()
        ? new Failure(
            Status.UNAUTHENTICATED,
            false,
            "the peer rejected our certificate" + verdict + details,
            thrown)
        : new Failure(Status.UNAVAILABLE, false, "TLS failed" + verdict + details, thrown);
  }

  private static String verdictOf(Throwable cause) {
    if (cause instanceof CertificateExpiredException) {
      return ": the certificate has expired";
    }
    if (cause instanceof CertificateNotYetValidException) {
      return ": the certificate is not yet valid";
    }
    return cause instanceof CertPathBuilderException
        ? ": the certificate is not from a trusted authority, or lacks an intermediate one"
        : "";
  }

  /** Adds to a rejection that our own certificate is out of date, which the alert may not say. */
  static final class OwnDates extends ChannelInboundHandlerAdapter {
    private final X509Certificate own;

    OwnDates(X509Certificate own) {
      this.own = own;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      context.fireChannelRead(message);
      if (!context.isRemoved()) {
        context.pipeline().remove(this); // The peer has answered, so it took the certificate.
      }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      Failure failure = explain(cause);
      try {
        if (failure != null && failure.status() == Status.UNAUTHENTICATED) {
          own.checkValidity();
        }
        context.fireExceptionCaught(cause);
      } catch (CertificateException outOfDate) {
        context.fireExceptionCaught(new SSLException(cause.getMessage(), outOfDate));
      }
    }
  }
}
