package org.writablerpc.server.internal.auth;

import java.lang.reflect.Method;
import java.security.Principal;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.call.SecurityDemands;
import org.writablerpc.core.internal.tls.TlsContexts;
import org.writablerpc.server.internal.routing.ServedMethod;

/** How a server knows its callers, and what it lets them do. */
public record Security(
    @Nullable TlsContexts tls,
    boolean requiresCertificate,
    boolean wireAuthenticates,
    @Nullable Function<String, Optional<Principal>> authenticator,
    @Nullable BiPredicate<Principal, Method> authorizer) {

  public Security {
    if (authorizer != null && authenticator == null && !requiresCertificate && !wireAuthenticates) {
      throw new IllegalStateException("authorize(...) needs a way to know the caller:"
          + " authenticate(...), or a Tls with requireClientCertificate()");
    }
  }

  public SecurityDemands.Provided provided() {
    boolean identifies = authenticator != null || requiresCertificate || wireAuthenticates;
    return new SecurityDemands.Provided(true, tls != null, identifies, authorizer != null);
  }

  /** Runs user code. */
  public boolean permits(@Nullable Principal caller, Method method) {
    return authorizer == null || (caller != null && authorizer.test(caller, method));
  }

  /** The same, but anyone may call the protocols that every server has. */
  public boolean permits(@Nullable Principal caller, ServedMethod method) {
    return method.isBuiltIn || permits(caller, method.remote.method());
  }
}
