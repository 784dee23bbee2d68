package org.writablerpc.spring;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.AbstractBindHandler;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.core.convert.ConverterNotFoundException;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Keeps the binder going when a variable that is meant for something else has one of our names. */
final class NameClashes extends AbstractBindHandler {
  private static final ConfigurationPropertyName ROOT = ConfigurationPropertyName.of("wrpc");
  private static final ConfigurationPropertyName PORT = ROOT.append("server.port");

  private final Environment environment;

  NameClashes(BindHandler parent, Environment environment) {
    super(parent);
    this.environment = environment;
  }

  @Override
  public @Nullable Object onFailure(
      ConfigurationPropertyName name, Bindable<?> target, BindContext context, Exception error)
      throws Exception {
    if (name.equals(PORT) && isLink(context.getConfigurationProperty())) {
      return portFromOtherSources(target, context);
    }
    if (ROOT.isAncestorOf(name)
        && target.getType().toClass().isRecord()
        && error instanceof ConverterNotFoundException) {
      // A whole group has a value, as in WRPC_SERVER. The spelling check has found its placeholder.
      return null;
    }
    return super.onFailure(name, target, context, error);
  }

  /** A service named wrpc-server gets {@code WRPC_SERVER_PORT=tcp://HOST:PORT} from its platform. */
  private @Nullable Object portFromOtherSources(Bindable<?> target, BindContext context) {
    List<ConfigurationPropertySource> others = new ArrayList<>();
    context.getSources().forEach(others::add);
    others.removeIf(source -> isLink(source.getConfigurationProperty(PORT)));
    Object port = new Binder(others, new PropertySourcesPlaceholdersResolver(environment))
        .bind(PORT, target)
        .orElse(null);
    // Boot would otherwise take the port in a file for an unknown property.
    return port == null ? null : onSuccess(PORT, target, context, port);
  }

  private static boolean isLink(@Nullable ConfigurationProperty property) {
    ConfigurationPropertySource source = property == null ? null : property.getSource();
    return property != null
        && source != null
        && source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource
        && ServiceLinks.isAddress(property.getValue().toString());
  }
}
