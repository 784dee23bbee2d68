package org.writablerpc.spring;

import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.boot.Banner;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.writablerpc.server.RpcServer;

/** Runs Spring Boot applications, and closes them after each test. */
final class Applications implements AfterEachCallback {
  private final Deque<ConfigurableApplicationContext> running = new ArrayDeque<>();
  private Map<String, Object> variables = Map.of();
  private Map<String, Object> systemProperties = Map.of();
  private String environmentPrefix;

  /** Sets the environment variables of later applications, each as NAME=VALUE. */
  void variables(String... pairs) {
    variables = parse(pairs);
  }

  void systemProperties(String... pairs) {
    systemProperties = parse(pairs);
  }

  void environmentPrefix(String prefix) {
    environmentPrefix = prefix;
  }

  private static Map<String, Object> parse(String... pairs) {
    return Stream.of(pairs)
        .map(pair -> pair.split("=", 2))
        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
  }

  private StandardEnvironment environment() {
    StandardEnvironment environment = new StandardEnvironment();
    MutablePropertySources sources = environment.getPropertySources();
    String system = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
    sources.replace(system, new SystemEnvironmentPropertySource(system, variables));
    String jvm = StandardEnvironment.SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME;
    sources.replace(jvm, new MapPropertySource(jvm, systemProperties));
    return environment;
  }

  ConfigurableApplicationContext run(Class<?> application, String... properties) {
    running.push(new SpringApplicationBuilder(application)
        .environment(environment())
        .environmentPrefix(environmentPrefix)
        .bannerMode(Banner.Mode.OFF)
        .logStartupInfo(false)
        .registerShutdownHook(false)
        .properties("logging.level.root=off")
        .properties(properties)
        .run());
    return running.peek();
  }

  /** The messages of the failure to start, and of its causes. */
  String failure(Class<?> application, String... properties) {
    StringBuilder messages = new StringBuilder();
    for (Throwable t = assertThrows(RuntimeException.class, () -> run(application, properties));
        t != null;
        t = t.getCause()) {
      messages.append(t.getMessage()).append('\n');
    }
    return messages.toString();
  }

  static RpcServer serverOf(ConfigurableApplicationContext application) {
    return application.getBean(RpcServerLifecycle.class).server().orElseThrow();
  }

  static String addressOf(ConfigurableApplicationContext application) {
    return "127.0.0.1:" + serverOf(application).address().getPort();
  }

  @Override
  public void afterEach(ExtensionContext context) {
    running.forEach(ConfigurableApplicationContext::close);
  }
}
