package org.writablerpc.core.internal.method;

import java.lang.reflect.Type;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.ReturnAdapter;
import org.writablerpc.core.ReturnAdapter.Form;
import org.writablerpc.io.internal.classes.ClassNames;
import org.writablerpc.io.internal.types.Types;

/** Finds the adapter of each type that one protocol returns. Not thread-safe. */
final class ReturnAdapters {
  /** One of the library's own forms, which needs no conversion. */
  private record BuiltIn(Form form, Type valueType) implements ReturnAdapter<@Nullable Object> {
    @Override
    @SuppressWarnings("NullAway") // It does not see that this adapter's R is nullable.
    public @Nullable Object wrap(Call call) throws Throwable {
      return call.start();
    }

    @Override
    public @Nullable Object unwrap(@Nullable Object declared) {
      return declared;
    }
  }

  private static final Map<Class<?>, Form> FORMS = Map.of(
      CompletableFuture.class, Form.FUTURE,
      CompletionStage.class, Form.FUTURE,
      Stream.class, Form.STREAM,
      Flow.Publisher.class, Form.PUBLISHER);

  private static final ReturnAdapter.Factory BUILT_IN = type -> {
    Class<?> raw = Types.erase(type);
    Form form = FORMS.get(raw);
    return form == null ? null : new BuiltIn(form, Types.argument(type, raw, 0));
  };

  private final ServiceLoader<ReturnAdapter.Factory> installed;

  ReturnAdapters(ClassLoader loader) {
    installed = ServiceLoader.load(ReturnAdapter.Factory.class, loader);
  }

  /** Returns the adapter of a concrete type. A type that no factory knows is a plain value. */
  @SuppressWarnings("unchecked") // An adapter gets only values of the type it was made for.
  ReturnAdapter<@Nullable Object> of(Type type) {
    ReturnAdapter<?> adapter = BUILT_IN.create(type);
    // Searching the class path is slow, so the JDK's own types skip it.
    if (adapter == null && !ClassNames.isJdk(Types.erase(type))) {
      for (ReturnAdapter.Factory factory : installed) {
        adapter = adapter != null ? adapter : factory.create(type);
      }
    }
    return adapter != null
        ? (ReturnAdapter<@Nullable Object>) adapter
        : new BuiltIn(Form.VALUE, type);
  }
}
