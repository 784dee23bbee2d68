package org.writablerpc.hadoop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.writablerpc.hadoop.Allocations.LARGE;
import static org.writablerpc.hadoop.Failures.assertMentions;
import static org.writablerpc.hadoop.Script.ints;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.io.Text;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.writablerpc.hadoop.Inspector.Carrier;

/** The limit on inflated bytes holds for what Hadoop's classes inflate. */
class InflatedBytesTest {
  @AutoClose
  private final Rig rig = new Rig();

  @ParameterizedTest
  @EnumSource(names = {"HADOOP_TO_US", "US_TO_US", "US_TO_US_NATIVELY"})
  void dataOverTheLimitIsRefusedBeforeItIsAllocated(Pairing pairing) throws IOException {
    Inspector inspector = Inspector.start(rig, pairing);
    Script zeros = Script.zeros(LARGE >> 20);

    for (Carrier value : List.of(
        new Carrier(Reading.GZIP, zeros.gzipped()),
        new Carrier(
            Reading.COMPRESSED, Reading.BYTES.of(ints(LARGE)).then(zeros).deflated()))) {
      assertMentions(
          Allocations.assertSmall(
              () -> assertThrows(IOException.class, () -> inspector.inspect(value))),
          "inflates to over " + Inspector.INFLATED_LIMIT);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"HADOOP_TO_US", "US_TO_US", "US_TO_US_NATIVELY"})
  void dataWithinTheLimitArrives(Pairing pairing) throws IOException {
    Inspector inspector = Inspector.start(rig, pairing);
    Script text = new Text("a")::write;

    assertEquals("[1, 97]", inspector.inspect(new Carrier(Reading.GZIP, text.gzipped())));
  }
}
