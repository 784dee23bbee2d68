package org.writablerpc.spring;

import java.util.regex.Pattern;

/** The variables that Kubernetes and Docker define for a service whose name begins with wrpc. */
final class ServiceLinks {
  private static final Pattern BY_NAME = Pattern.compile("WRPC(_SERVER)?_NAME|WRPC_PORT"
      + "|\\w+_(SERVICE_HOST|SERVICE_PORT(_\\w+)?|PORT_\\d+_(TCP|UDP|SCTP)(_\\w+)?|ENV_.+)");
  private static final Pattern ADDRESS = Pattern.compile("(tcp|udp|sctp)://.*");
  private static final Pattern CONTAINER = Pattern.compile("/[\\w.-]+/[\\w.-]+");

  private ServiceLinks() {}

  static boolean include(Variable variable) {
    String name = variable.key();
    return BY_NAME.matcher(name).matches()
        || (name.endsWith("_PORT") && isAddress(variable.value()))
        || (name.endsWith("_NAME") && CONTAINER.matcher(variable.value()).matches());
  }

  /** Whether the value is a service's address, as in a variable whose name ends in _PORT. */
  static boolean isAddress(String value) {
    return ADDRESS.matcher(value).matches();
  }
}
