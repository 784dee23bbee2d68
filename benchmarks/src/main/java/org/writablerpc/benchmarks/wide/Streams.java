package org.writablerpc.benchmarks.wide;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.writablerpc.benchmarks.data.Blobs;
import org.writablerpc.benchmarks.wide.Row.Call;

/** The rows that stream items one way. The receiver compares each with the one that was due. */
final class Streams {
  private Streams() {}

  private static final int CHUNK_BYTES = 64 * 1024;
  private static final int ITEM_BYTES = 16;

  static final List<Row> BY_BYTES = rows("chunks", size -> cut(size, Math.min(size, CHUNK_BYTES)));
  static final List<Row> BY_ELEMENTS = rows("items", size -> cut(size * ITEM_BYTES, ITEM_BYTES));

  /** The protocol. An upload returns whether exactly the expected items arrived. */
  public interface Pipe {
    Stream<byte[]> download();

    boolean upload(Stream<byte[]> received);

    Flow.Publisher<byte[]> publish();

    CompletableFuture<Boolean> subscribe(Flow.Publisher<byte[]> received);
  }

  /** Each row joins a remote end to a local one, which has the same items. */
  private static List<Row> rows(String unit, IntFunction<List<byte[]>> items) {
    return List.of(
        row(
            "Stream of %s, down".formatted(unit),
            items,
            (far, near) -> near.upload(far.download())),
        row("Stream of %s, up".formatted(unit), items, (far, near) -> far.upload(near.download())),
        row(
            "Publisher of %s, down".formatted(unit),
            items,
            (far, near) -> near.subscribe(far.publish()).join()),
        row(
            "Publisher of %s, up".formatted(unit),
            items,
            (far, near) -> far.subscribe(near.publish()).join()));
  }

  private static Row row(
      String name, IntFunction<List<byte[]>> items, BiFunction<Pipe, Pipe, Boolean> join) {
    return new Row(name, (rig, size) -> {
      Pipe near = new End(items.apply(size));
      Pipe far = rig.connect(Pipe.class, near);
      return Call.expecting(true, () -> join.apply(far, near));
    });
  }

  private static List<byte[]> cut(int bytes, int each) {
    byte[] all = Blobs.random(bytes);
    return IntStream.range(0, bytes / each)
        .mapToObj(i -> Arrays.copyOfRange(all, i * each, (i + 1) * each))
        .toList();
  }

  private record End(List<byte[]> items) implements Pipe {
    @Override
    public Stream<byte[]> download() {
      return items.stream();
    }

    @Override
    public boolean upload(Stream<byte[]> received) {
      Sink sink = new Sink(items);
      received.forEachOrdered(sink::onNext);
      sink.onComplete();
      return sink.verdict.join();
    }

    @Override
    public Flow.Publisher<byte[]> publish() {
      return subscriber -> subscriber.onSubscribe(new Source(items, subscriber));
    }

    @Override
    public CompletableFuture<Boolean> subscribe(Flow.Publisher<byte[]> received) {
      Sink sink = new Sink(items);
      received.subscribe(sink);
      return sink.verdict;
    }
  }

  /** Emits on the thread that raised the demand from zero, so it adds no hand-over of its own. */
  private static final class Source implements Flow.Subscription {
    private final List<byte[]> items;
    private final Flow.Subscriber<? super byte[]> subscriber;
    private final AtomicLong demand = new AtomicLong();
    private int next;
    private volatile boolean cancelled;

    Source(List<byte[]> items, Flow.Subscriber<? super byte[]> subscriber) {
      this.items = items;
      this.subscriber = subscriber;
    }

    @Override
    public void request(long count) {
      boolean emitting = demand.getAndAdd(Math.min(count, items.size())) == 0;
      for (; emitting && !cancelled; emitting = demand.decrementAndGet() > 0) {
        subscriber.onNext(items.get(next++));
        if (next == items.size()) {
          subscriber.onComplete();
          return;
        }
      }
    }

    @Override
    public void cancel() {
      cancelled = true;
    }
  }

  private static final class Sink implements Flow.Subscriber<byte[]> {
    final CompletableFuture<Boolean> verdict = new CompletableFuture<>();
    private final List<byte[]> expected;
    private int next;

    Sink(List<byte[]> expected) {
      this.expected = expected;
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      subscription.request(Long.MAX_VALUE);
    }

    @Override
    public void onNext(byte[] item) {
      if (next == expected.size() || !Arrays.equals(item, expected.get(next++))) {
        verdict.complete(false);
      }
    }

    @Override
    public void onError(Throwable failure) {
      verdict.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {
      verdict.complete(next == expected.size());
    }
  }
}
