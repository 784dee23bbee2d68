package org.writablerpc.micrometer;

import io.micrometer.observation.Observation;
import java.util.Spliterator;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Passes on a stream's items in the scope of an observation. */
record ScopedStream<T>(Spliterator<T> source, Observation ambient) implements Spliterator<T> {
  static <T> Stream<T> of(Stream<T> source, Observation ambient) {
    return StreamSupport.stream(
            new ScopedStream<>(source.sequential().spliterator(), ambient), false)
        .onClose(() -> ambient.scoped(source::close));
  }

  @Override
  public boolean tryAdvance(Consumer<? super T> action) {
    try (Observation.Scope scope = ambient.openScope()) {
      return source.tryAdvance(action);
    }
  }

  /** This is no loop over {@link #tryAdvance}, for which a {@code flatMap} would buffer all its items. */
  @Override
  public void forEachRemaining(Consumer<? super T> action) {
    ambient.scoped(() -> source.forEachRemaining(action));
  }

  @Override
  public @Nullable Spliterator<T> trySplit() {
    return null;
  }

  @Override
  public long estimateSize() {
    return Long.MAX_VALUE;
  }

  @Override
  public int characteristics() {
    return ORDERED;
  }
}
