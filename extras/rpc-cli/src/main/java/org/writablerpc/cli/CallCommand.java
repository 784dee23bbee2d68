package org.writablerpc.cli;

import java.io.IOException;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.writablerpc.cli.internal.json.JsonWriter;
import picocli.CommandLine.Command;

@Command(
    name = "call",
    description = "Calls a method, and prints its result as JSON: a stream as one line an item.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footerHeading = "%nExamples:%n",
    footer = {
      "  wrpc call localhost:9000 Calculator.add '[2, 3]'",
      "  wrpc call localhost:9000 Orders.place @order.json",
      "  wrpc call -cp app.jar localhost:9000 WordCounter.count - < text.json"
    })
final class CallCommand extends MethodCommand {
  @Override
  int run(Call call) throws IOException {
    JsonWriter json = new JsonWriter(call.valueType());
    Object started = call.start();
    if (started instanceof Stream<?> stream) {
      try (stream) {
        Iterator<?> items = stream.iterator();
        while (awaiting(call, items::hasNext)) {
          terminal().print(json.toJson(items.next()));
        }
      }
    } else {
      Object result = awaiting(call, ((CompletableFuture<?>) started)::join);
      if (call.valueType() != Void.class) {
        terminal().print(json.toJson(result));
      }
    }
    return Wrpc.OK;
  }

  private static <T> T awaiting(Call call, Supplier<T> outcome) {
    try {
      return outcome.get();
    } catch (RuntimeException e) {
      throw call.explain(e);
    }
  }
}
