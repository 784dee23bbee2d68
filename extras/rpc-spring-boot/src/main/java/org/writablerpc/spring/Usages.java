package org.writablerpc.spring;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.beans.factory.CannotLoadBeanClassException;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;

/** The names that the application's own settings and its beans' annotations refer to. */
final class Usages {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([^${}:]+)");

  /** Both hold names in their {@linkplain Variable#uniform uniform} spelling. */
  final Set<String> placeholders = new HashSet<>();

  final Set<String> clients = new HashSet<>();

  Usages(ConfigurableEnvironment environment, ListableBeanFactory beans) {
    for (PropertySource<?> source : environment.getPropertySources()) {
      if (source instanceof EnumerablePropertySource<?> listed) {
        for (String name : listed.getPropertyNames()) {
          addPlaceholders(String.valueOf(source.getProperty(name)));
        }
      }
    }
    for (String bean : beans.getBeanDefinitionNames()) {
      try {
        Class<?> type = beans.getType(bean, /* allowFactoryBeanInit= */ false);
        for (; type != null && type != Object.class; type = type.getSuperclass()) {
          partsOf(type)
              .flatMap(part -> Stream.of(part.getDeclaredAnnotations()))
              .forEach(this::add);
        }
      } catch (LinkageError | CannotLoadBeanClassException missingClass) {
        // Spring cannot inject into members that it cannot list either.
      }
    }
  }

  private static Stream<AnnotatedElement> partsOf(Class<?> type) {
    Stream<Executable> executables = Stream.concat(
        Stream.of(type.getDeclaredConstructors()), Stream.of(type.getDeclaredMethods()));
    return Stream.concat(
        Stream.concat(Stream.of(type), Stream.of(type.getDeclaredFields())),
        executables.flatMap(
            each -> Stream.concat(Stream.of(each), Stream.of(each.getParameters()))));
  }

  private void add(Annotation annotation) {
    if (annotation instanceof RpcProxy proxy) {
      clients.add(Variable.uniform(proxy.value()));
    }
    // An annotation's text has all its attributes, and many besides @Value's take placeholders.
    addPlaceholders(annotation.toString());
  }

  private void addPlaceholders(String text) {
    PLACEHOLDER
        .matcher(text)
        .results()
        .forEach(found -> placeholders.add(Variable.uniform(found.group(1))));
  }
}
