package org.writablerpc.server.internal.builtin;

import java.lang.reflect.Method;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.writablerpc.core.RpcContext;
import org.writablerpc.core.builtin.Catalog;
import org.writablerpc.core.builtin.DefaultValue;
import org.writablerpc.core.builtin.ProtocolDescription;
import org.writablerpc.io.Configuration;
import org.writablerpc.server.internal.auth.Security;

/** Describes a server's protocols to a caller, as far as it may call them. Thread-safe. */
public record CatalogService(List<Class<?>> protocols, Configuration conf, Security security)
    implements Catalog {

  @Override
  public List<ProtocolDescription> describe() {

    return protocols.stream()
        .map(type -> ProtocolDescription.of(type, conf, this::isShown))
        .filter(protocol -> !protocol.methods().isEmpty())
        .sorted(Comparator.comparing(ProtocolDescription::name)
            .thenComparing(ProtocolDescription::version))
        .toList();
  }

  @Override
  public List<DefaultValue> defaults() {
    Map<List<String>, DefaultValue> byMember = new LinkedHashMap<>();
    for (Class<?> type : protocols) {
      DefaultValue.of(type, conf, this::isShown)
          .forEach(each -> byMember.put(List.of(each.type(), each.member()), each));
    }
    return List.copyOf(byMember.values());
  }

  private boolean isShown(Method method) {
    return security.permits(RpcContext.current().principal().orElse(null), method);
  }
}
