package org.writablerpc.micrometer;

import io.micrometer.observation.Observation;
import java.util.Objects;
import java.util.concurrent.Flow;

/** Passes on a publisher's signals in the scope of an observation. */
record ScopedPublisher<T>(Flow.Publisher<T> source, Observation ambient)
    implements Flow.Publisher<T> {
  @Override
  public void subscribe(Flow.Subscriber<? super T> subscriber) {
    Relay<T> relay = new Relay<>(Objects.requireNonNull(subscriber, "subscriber"), ambient);
    ambient.scoped(() -> source.subscribe(relay));
  }

  private record Relay<T>(Flow.Subscriber<? super T> subscriber, Observation ambient)
      implements Flow.Subscriber<T> {
    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      ambient.scoped(() -> subscriber.onSubscribe(new Flow.Subscription() {
        @Override
        public void request(long count) {
          ambient.scoped(() -> subscription.request(count));
        }

        @Override
        public void cancel() {
          ambient.scoped(subscription::cancel);
        }
      }));
    }

    @Override
    public void onNext(T item) {
      ambient.scoped(() -> subscriber.onNext(item));
    }

    @Override
    public void onError(Throwable failure) {
      ambient.scoped(() -> subscriber.onError(failure));
    }

    @Override
    public void onComplete() {
      ambient.scoped(subscriber::onComplete);
    }
  }
}
