package org.writablerpc.spring;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.env.Environment;

/**
 * The properties that Boot will look for. They come from a dry run of its binder, which converts no
 * value, so they follow {@link RpcProperties} and include this application's clients and tokens.
 */
final class KnownProperties {
  private static final Pattern INDEX = Pattern.compile("(\\d{1,9})\\D?$");

  private final List<ConfigurationPropertyName> values = new ArrayList<>();
  private final List<ConfigurationPropertyName> lists = new ArrayList<>();

  KnownProperties(Environment environment) {
    new Binder(ConfigurationPropertySources.get(environment))
        .bind("wrpc", Bindable.of(RpcProperties.class), new DryRun());
  }

  /** The properties that the variable sets, or would set if no other source overrode it. */
  List<ConfigurationPropertyName> setBy(Variable variable) {
    List<ConfigurationPropertyName> candidates = new ArrayList<>(values);
    Matcher index = INDEX.matcher(variable.key());
    if (index.find()) {
      lists.forEach(list -> candidates.add(list.append("[" + index.group(1) + "]")));
    }
    ConfigurationPropertySource alone = variable.alone();
    candidates.removeIf(name -> alone.getConfigurationProperty(name) == null);
    return candidates;
  }

  /** Whether any source has this list, whole or by its elements. */
  static boolean isSet(Environment environment, ConfigurationPropertyName list) {
    for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
      if (source.getConfigurationProperty(list) != null
          || source.getConfigurationProperty(list.append("[0]")) != null) {
        return true;
      }
    }
    return false;
  }

  private final class DryRun implements BindHandler {
    @Override
    public <T> @Nullable Bindable<T> onStart(
        ConfigurationPropertyName name, Bindable<T> target, BindContext context) {
      Class<?> type = target.getType().toClass();
      if (type.isRecord() || type == Map.class) {
        return target;
      }
      values.add(name);
      if (type == List.class) {
        lists.add(name);
      }
      return null;
    }

    /** A value was given to a whole group. That name is unknown, and is reported as such. */
    @Override
    public @Nullable Object onFailure(
        ConfigurationPropertyName name, Bindable<?> target, BindContext context, Exception error) {
      return null;
    }
  }
}
