package org.writablerpc.spring;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.env.PropertySourceInfo;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * An environment variable, a system property or a file's property that looks like one of ours.
 *
 * @param name as the user spelt it
 * @param key the name without the application's prefix for environment variables
 */
record Variable(PropertySource<?> source, String name, String key) {
  private static final String ENVIRONMENT =
      StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
  private static final Pattern OURS = Pattern.compile("(?is)wrpc([._-]|server|client).*");

  static List<Variable> allIn(ConfigurableEnvironment environment) {
    List<Variable> all = new ArrayList<>();
    for (PropertySource<?> source : environment.getPropertySources()) {
      if (source instanceof EnumerablePropertySource<?> listed) {
        String prefix = source instanceof PropertySourceInfo info ? info.getPrefix() : null;
        String start = prefix == null || prefix.isBlank() ? "" : prefix + "_";
        for (String name : listed.getPropertyNames()) {
          if (name.regionMatches(true, 0, start, 0, start.length())
              && OURS.matcher(name.substring(start.length())).matches()) {
            all.add(new Variable(source, name, name.substring(start.length())));
          }
        }
      }
    }
    return all;
  }

  /** What all the relaxed spellings of a name have in common. */
  static String uniform(String name) {
    return name.replaceAll("[._-]", "").toLowerCase(Locale.ROOT);
  }

  boolean isEnvironmentVariable() {
    return source instanceof SystemEnvironmentPropertySource
        && source.getName().endsWith(ENVIRONMENT);
  }

  boolean isSystemProperty() {
    return source.getName().equals(StandardEnvironment.SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME);
  }

  /** Empty if the value is not a plain one, such as a whole map. */
  String value() {
    return source.getProperty(name) instanceof CharSequence text ? text.toString() : "";
  }

  /** A source with only this name, which says by Boot's own rules what property the name sets. */
  ConfigurationPropertySource alone() {
    Map<String, Object> entry = Map.of(key, "");
    return Objects.requireNonNull(ConfigurationPropertySource.from(
        isEnvironmentVariable()
            ? new SystemEnvironmentPropertySource(ENVIRONMENT, entry)
            : new MapPropertySource(source.getName(), entry)));
  }

  @Override
  public String toString() {
    // Where the equals sign was mistyped, the rest of the name is the value.
    String shown = name.replaceFirst("(?s)[^\\w.\\[\\]-].*", "...");
    if (isEnvironmentVariable()) {
      return "the environment variable " + shown;
    }
    return isSystemProperty() ? "the system property " + shown : shown + " in " + source.getName();
  }
}
