package org.writablerpc.spring;

import java.util.List;
import java.util.function.Supplier;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.util.function.SingletonSupplier;

/**
 * Stops an application that has a misspelt property, which might be a token or TLS.
 *
 * <p>Boot's own check skips environment variables and system properties, where secrets are kept. For
 * the other sources it prints the value, so this check comes first for those too.
 */
final class SpellingCheck {
  private static final String CLI_TOKEN = "WRPC_TOKEN";
  private static final ConfigurationPropertyName CLIENTS =
      ConfigurationPropertyName.of("wrpc.clients");

  private final ConfigurableEnvironment environment;
  private final KnownProperties known;
  private final Supplier<Usages> usages;

  private SpellingCheck(ConfigurableEnvironment environment, ListableBeanFactory beans) {
    this.environment = environment;
    known = new KnownProperties(environment);
    // Reading every bean's annotations takes time, which most applications need not spend.
    usages = SingletonSupplier.of(() -> new Usages(environment, beans))::obtain;
  }

  static void run(ConfigurableEnvironment environment, ListableBeanFactory beans) {
    List<String> misspelt = Variable.allIn(environment).stream()
        .filter(new SpellingCheck(environment, beans)::isMisspelt)
        .map(Variable::toString)
        .sorted()
        .toList();
    if (!misspelt.isEmpty()) {
      throw new IllegalStateException("Nothing reads " + String.join(", or ", misspelt)
          + "; correct the spelling or remove it. A variable that is meant for something else is"
          + " let through if a ${placeholder} in the application's settings refers to it");
    }
  }

  private boolean isMisspelt(Variable variable) {
    List<ConfigurationPropertyName> properties = known.setBy(variable);
    if (!properties.isEmpty()) {
      return properties.stream().allMatch(this::isForMisspeltClient);
    }
    if (!variable.isEnvironmentVariable() && !variable.isSystemProperty()) {
      // A file may leave a whole group empty. What passes here still meets Boot's check.
      return variable.key().startsWith("wrpc.") && !variable.value().isEmpty();
    }
    if (variable.isEnvironmentVariable()
        && (variable.key().equals(CLI_TOKEN) || ServiceLinks.include(variable))) {
      return false;
    }
    return !usages.get().placeholders.contains(Variable.uniform(variable.name()));
  }

  /**
   * Applications may share their settings, so a client that this one does not use is no mistake by
   * itself. It is one if it has no addresses, and its name is one slip away from a used client's.
   */
  private boolean isForMisspeltClient(ConfigurationPropertyName property) {
    int depth = CLIENTS.getNumberOfElements();
    if (!CLIENTS.isAncestorOf(property)
        || KnownProperties.isSet(environment, property.chop(depth + 1).append("addresses"))) {
      return false;
    }
    String client = Variable.uniform(property.getElement(depth, Form.ORIGINAL));
    return !usages.get().clients.contains(client)
        && usages.get().clients.stream().anyMatch(used -> isOneSlipApart(used, client));
  }

  /** One letter added, lost or changed, or two swapped. Short and numbered names come in series. */
  private static boolean isOneSlipApart(String a, String b) {
    if (Math.min(a.length(), b.length()) < 4
        || a.replaceAll("\\d", "").equals(b.replaceAll("\\d", ""))) {
      return false;
    }
    int same = 0;
    while (same < Math.min(a.length(), b.length()) && a.charAt(same) == b.charAt(same)) {
      same++;
    }
    String x = a.substring(same);
    String y = b.substring(same);
    if (x.length() != y.length()) {
      return Math.abs(x.length() - y.length()) == 1 && (x.endsWith(y) || y.endsWith(x));
    }
    return x.endsWith(y.substring(1))
        || (x.charAt(0) == y.charAt(1) && x.charAt(1) == y.charAt(0) && x.endsWith(y.substring(2)));
  }
}
