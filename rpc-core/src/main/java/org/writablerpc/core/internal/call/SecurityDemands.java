package org.writablerpc.core.internal.call;

import org.writablerpc.io.Configuration;

/**
 * A configuration that carries another library's security settings. A server or a client that is
 * given one starts only if it provides what they ask for, on whichever wire.
 */
public interface SecurityDemands {
  /**
   * What a server or a client provides.
   *
   * @param identifiesCallers a server demands a token or a certificate, or a client shows one
   * @param authorizes a server decides who may call what. A client has no part in that
   */
  record Provided(
      boolean isServer, boolean hasTls, boolean identifiesCallers, boolean authorizes) {}

  /** Throws an {@code IllegalStateException} that names a setting which would not be honoured. */
  void requireHonouredBy(Provided provided);

  /** The same for any configuration, of which most demand nothing. */
  static void check(Configuration conf, Provided provided) {
    if (conf instanceof SecurityDemands demands) {
      demands.requireHonouredBy(provided);
    }
  }
}
