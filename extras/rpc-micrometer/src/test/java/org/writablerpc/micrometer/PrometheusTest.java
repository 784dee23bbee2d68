package org.writablerpc.micrometer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.micrometer.Rig.eventually;

import com.sun.net.httpserver.HttpServer;
import io.micrometer.core.instrument.observation.DefaultMeterObservationHandler;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.writablerpc.client.RPC;
import org.writablerpc.client.RpcClient;
import org.writablerpc.core.ProtocolInfo;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.server.RpcServer;

class PrometheusTest {
  @RegisterExtension
  final Rig rig = new Rig();

  @ProtocolInfo(protocolName = "Shop")
  interface Shop {
    default int price(int item) {
      return 100 / item;
    }

    default void relay() {
      Runnable next =
          RPC.getProxy(Runnable.class, new InetSocketAddress(InetAddress.getLoopbackAddress(), 1));
      RPC.stopProxy(next);
      next.run();
    }

    default void lookUp() {
      throw new RpcException(Status.NOT_FOUND, "no such item");
    }

    default void forbidden() {}

    default CompletableFuture<String> never() {
      return new CompletableFuture<>();
    }

    default Stream<Integer> count(int from) {
      return Stream.iterate(from, n -> n + 1).filter(n -> 100 / n != 1000);
    }

    default Stream<Integer> three() {
      return Stream.of(1, 2, 3);
    }
  }

  @ProtocolInfo(protocolName = "Invented")
  interface Invented {
    void invented();
  }

  private final PrometheusMeterRegistry meters =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private RpcServer server;
  private Shop shop;
  private URI endpoint;

  @BeforeEach
  void start() throws IOException {
    rig.observations
        .observationConfig()
        .observationHandler(DefaultMeterObservationHandler.builder(meters)
            .includeActiveObservationLongTaskTimer(true)
            .build());
    server = rig.closing(rig.server()
        .intercept(call -> {
          if (call.method().getName().equals("forbidden")) {
            throw new RpcException(Status.PERMISSION_DENIED, "no");
          }
          return call.proceed();
        })
        .register(Shop.class, new Shop() {})
        .start());
    RpcClient client = rig.client(server);
    shop = client.proxy(Shop.class);
    RpcGauges.of(server, "front").bindTo(meters);
    RpcGauges.of(client, "shop").bindTo(meters);

    HttpServer http =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    http.createContext("/metrics", exchange -> {
      exchange.sendResponseHeaders(200, 0);
      try (OutputStream body = exchange.getResponseBody()) {
        meters.scrape(body);
      }
    });
    http.start();
    rig.closing(() -> http.stop(0));
    endpoint = URI.create("http://127.0.0.1:" + http.getAddress().getPort() + "/metrics");
  }

  private String scrape() {
    try (InputStream in =
        endpoint.toURL().openConnection(java.net.Proxy.NO_PROXY).getInputStream()) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void assertSample(double expected, String metric, String... labels) {
    eventually(() -> {
      String text = scrape();
      List<Double> values = text.lines()
          .filter(
              line -> line.startsWith(metric + "{") && Stream.of(labels).allMatch(line::contains))
          .map(line -> Double.valueOf(line.substring(line.lastIndexOf(' ') + 1)))
          .toList();
      assertEquals(List.of(expected), values, metric + List.of(labels) + " in\n" + text);
    });
  }

  private void assertBothCount(int calls, String method, String status) {
    for (String side : List.of("server", "client")) {
      assertSample(
          calls,
          "wrpc_" + side + "_calls_seconds_count",
          "protocol=\"Shop\"",
          "method=\"" + method + "\"",
          "status=\"" + status + "\"");
    }
  }

  @Test
  void callsAreTimedByProtocolMethodAndStatus() {
    shop.price(1);
    shop.price(2);
    assertThrows(ArithmeticException.class, () -> shop.price(0));

    assertBothCount(2, "price", "OK");
    assertBothCount(1, "price", "APPLICATION_ERROR");
  }

  @Test
  void aRefusalKeepsItsStatusAndAHandlersNestedFailureDoesNot() {
    assertThrows(RpcException.class, shop::forbidden);
    assertThrows(RpcException.class, shop::relay);
    assertThrows(RpcException.class, shop::lookUp);

    assertBothCount(1, "forbidden", "PERMISSION_DENIED");
    assertBothCount(1, "relay", "APPLICATION_ERROR");
    assertBothCount(1, "lookUp", "NOT_FOUND");
  }

  @Test
  void aCallThatIsNeverAnsweredIsOpenUntilItIsCancelled() {
    CompletableFuture<String> call = shop.never();
    assertSample(1, "wrpc_server_calls_active_seconds_count", "never");
    assertSample(1, "wrpc_server_open_calls", "name=\"front\"");
    assertSample(1, "wrpc_client_open_calls", "name=\"shop\"");
    assertSample(1, "wrpc_server_connections");
    assertSample(1, "wrpc_client_connections");

    call.cancel(true);

    assertBothCount(1, "never", "CANCELLED");
    assertSample(0, "wrpc_server_open_calls");
    assertSample(0, "wrpc_server_held_bytes");
    assertSample(0, "wrpc_server_workers_busy");
    assertSample(0, "wrpc_server_workers_queued");
  }

  @Test
  void aStreamIsTimedUntilItEndsFailsOrIsClosed() {
    assertEquals(List.of(1, 2, 3), shop.three().toList());
    assertThrows(ArithmeticException.class, () -> shop.count(-3).forEach(item -> {}));
    try (Stream<Integer> endless = shop.count(1)) {
      assertEquals(Optional.of(1), endless.findFirst());
    }

    assertBothCount(1, "three", "OK");
    assertBothCount(1, "count", "APPLICATION_ERROR");
    assertBothCount(1, "count", "CANCELLED");
  }

  @Test
  void aStreamThatIsDroppedDoesNotStayActive() {
    assertEquals(Optional.of(1), shop.count(1).findFirst());

    eventually(() -> {
      System.gc();
      assertNotNull(meters.find("wrpc.client.calls").tag("status", "CANCELLED").timer());
    });
    assertSample(0, "wrpc_client_calls_active_seconds_count", "count");
  }

  interface Echo {
    Stream<String> echo(String text);
  }

  @Test
  void aStreamThatHasEndedIsNotKept() throws IOException {
    List<WeakReference<String>> arguments = new CopyOnWriteArrayList<>();
    Echo echo = rig.serve(Echo.class, text -> {
      arguments.add(new WeakReference<>(text));
      return Stream.of(text);
    });

    for (int i = 0; i < 10; i++) {
      assertEquals(List.of("text " + i), echo.echo("text " + i).toList());
    }

    eventually(() -> {
      System.gc();
      assertTrue(arguments.get(0).refersTo(null));
    });
  }

  @Test
  void aPeersNamesBecomeNoTags() {
    RpcClient stranger =
        rig.closing(RpcClient.builder().address(server.address()).build());

    assertThrows(RpcException.class, stranger.proxy(Invented.class)::invented);
    RPC.withHeader(stranger.proxy(Shop.class), "baggage", "invented=1").price(1);

    assertSample(1, "wrpc_server_refusals_total", "status=\"NO_SUCH_PROTOCOL\"");
    assertFalse(scrape().toLowerCase(Locale.ROOT).contains("invented"));
  }
}
