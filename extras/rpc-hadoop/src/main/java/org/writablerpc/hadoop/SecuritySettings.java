package org.writablerpc.hadoop;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.writablerpc.core.internal.call.Printable;
import org.writablerpc.core.internal.call.SecurityDemands;

/** What the security settings of a Hadoop configuration ask of a server or a client. */
final class SecuritySettings {
  private static final String AUTHENTICATION = "hadoop.security.authentication";
  private static final String AUTHORIZATION = "hadoop.security.authorization";
  private static final String PROTECTION = "hadoop.rpc.protection";
  private static final String RESOLVER = "hadoop.security.saslproperties.resolver.class";
  private static final String STANDARD_RESOLVER =
      "org.apache.hadoop.security.SaslPropertiesResolver";

  static final String FALLBACK = "ipc.client.fallback-to-simple-auth-allowed";

  private final Configuration conf;

  SecuritySettings(Configuration conf) {
    this.conf = conf;
  }

  void requireHonouredBy(SecurityDemands.Provided provided) {
    List<String> unmet = new ArrayList<>();
    if (demandsAuthentication() && !provided.identifiesCallers()) {
      unmet.add(needs(
          AUTHENTICATION,
          provided.isServer()
              ? "HadoopIpc.withTokens(...), authenticate(...) or a Tls with requireClientCertificate()"
              : "an RpcClient with token(...), or with a Tls that has an identity"));
    }
    // A peer may choose any level that is listed.
    boolean mayBePlain = Stream.of(conf.getTrimmedStrings(PROTECTION, "authentication"))
        .anyMatch("authentication"::equalsIgnoreCase);
    if (!mayBePlain && !conf.getTrimmed(PROTECTION, "").isEmpty() && !provided.hasTls()) {
      unmet.add(needs(PROTECTION, "tls(...)"));
    }
    if (isOtherThan(RESOLVER, STANDARD_RESOLVER) && !provided.hasTls()) {
      unmet.add(needs(RESOLVER, "tls(...), since it may ask for any level of protection"));
    }
    if (provided.isServer() && isOtherThan(AUTHORIZATION, "false") && !provided.authorizes()) {
      unmet.add(needs(AUTHORIZATION, "authorize(...) in place of the service ACLs"));
    }
    if (!unmet.isEmpty()) {
      throw new IllegalStateException(
          "The HadoopConfiguration has security settings that would be ignored: "
              + String.join("; ", unmet));
    }
  }

  /** Whether a client with a token may call a server that asks for none, and so proves nothing. */
  boolean mayFallBack() {
    return !demandsAuthentication() || conf.getBoolean(FALLBACK, false);
  }

  private boolean demandsAuthentication() {
    return isOtherThan(AUTHENTICATION, "simple");
  }

  /** A misspelt value counts as a demand, so that a slip never lowers the protection. */
  private boolean isOtherThan(String key, String harmless) {
    String value = conf.getTrimmed(key, "");
    return !value.isEmpty() && !value.equalsIgnoreCase(harmless);
  }

  private String needs(String key, String what) {
    return "%s=%s needs %s".formatted(key, Printable.of(conf.getTrimmed(key)), what);
  }
}
