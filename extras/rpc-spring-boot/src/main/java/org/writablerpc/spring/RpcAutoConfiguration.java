package org.writablerpc.spring;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.context.properties.ConfigurationPropertiesBindHandlerAdvisor;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.writablerpc.core.Interceptor;
import org.writablerpc.io.Configuration;

/** Sets up the server, the clients, and what Actuator shows of them. */
@AutoConfiguration
@EnableConfigurationProperties(RpcProperties.class)
public final class RpcAutoConfiguration {
  RpcAutoConfiguration() {}

  @Bean
  static BeanFactoryPostProcessor rpcProxyInjection() {
    return ProxyResolver::install;
  }

  @Bean
  static BeanFactoryPostProcessor rpcSpellingCheck(ConfigurableEnvironment environment) {
    return beans -> SpellingCheck.run(environment, beans);
  }

  @Bean
  @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
  static ConfigurationPropertiesBindHandlerAdvisor rpcNameClashes(Environment environment) {
    return handler -> new NameClashes(handler, environment);
  }

  @Bean
  Shared rpcShared(
      RpcProperties properties,
      ObjectProvider<Configuration> configuration,
      ObjectProvider<Interceptor> interceptors,
      ObjectProvider<ObservationRegistry> observations) {
    return new Shared(properties, configuration, interceptors, observations);
  }

  @Bean
  RpcClients rpcClients(
      Shared shared,
      ObjectProvider<RpcClientCustomizer> customizers,
      ObjectProvider<MeterRegistry> meters) {
    return new RpcClients(shared, customizers, meters);
  }

  @Bean
  RpcServerLifecycle rpcServerLifecycle(Shared shared, ConfigurableListableBeanFactory beans) {
    return new RpcServerLifecycle(shared, beans);
  }

  @org.springframework.context.annotation.Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(HealthIndicator.class)
  @ConditionalOnEnabledHealthIndicator("wrpc")
  static final class Actuator {
    @Bean
    HealthIndicator wrpcHealthIndicator(RpcServerLifecycle lifecycle) {
      return new ServerHealthIndicator(lifecycle);
    }
  }
}
