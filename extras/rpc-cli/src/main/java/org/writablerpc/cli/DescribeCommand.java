package org.writablerpc.cli;

import java.io.IOException;
import org.writablerpc.cli.internal.text.Signatures;
import org.writablerpc.core.builtin.MethodDescription;
import org.writablerpc.core.builtin.ProtocolDescription;
import org.writablerpc.core.builtin.TypeDescription;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "describe",
    description = "Shows a protocol's methods and types.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footerHeading = "%nExamples:%n",
    footer = {"  wrpc describe localhost:9000 Calculator"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class DescribeCommand extends ServerCommand {
  @Parameters(index = "1", paramLabel = "PROTOCOL", description = "Its name, or the end of that.")
  String name;

  @Override
  public Integer call() throws IOException {
    for (ProtocolDescription protocol : versionsOf(name)) {
      terminal().print(protocol.name() + " version " + protocol.version());
      for (MethodDescription method : protocol.methods()) {
        terminal().print("  " + Signatures.of(method));
      }
      for (TypeDescription type : protocol.types()) {
        terminal().print(Signatures.of(type));
      }
    }
    return Wrpc.OK;
  }
}
