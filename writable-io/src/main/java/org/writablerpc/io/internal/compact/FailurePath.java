package org.writablerpc.io.internal.compact;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.writablerpc.io.internal.bytes.LimitExceededException;

/** Where a failure happened, gathered as it unwinds, so that success pays nothing for it. */
public final class FailurePath {
  /** The two ends of a long path locate a failure, and the middle would only fill the message. */
  private static final int STEPS_SHOWN_AT_EACH_END = 8;

  /** The steps of the path, innermost first. */
  private final List<String> steps = new ArrayList<>();

  /** Notes that {@code failure} came out of a member, and returns it. */
  public IOException inMember(String name, IOException failure) {
    steps.add("." + name);
    return failure;
  }

  /** Notes that {@code failure} came out of an element, and returns it. */
  public IOException inElement(int index, IOException failure) {
    steps.add("[" + index + "]");
    return failure;
  }

  /** Whether a failure is on its way out of a member or an element. */
  public boolean isUnwinding() {
    return !steps.isEmpty();
  }

  /** Returns {@code failure} with its place, which starts at {@code root}, in the message. */
  public IOException explain(String root, IOException failure) {
    StringBuilder message =
        new StringBuilder(failure.getMessage()).append(" (at ").append(root);
    for (int i = steps.size() - 1; i >= 0; i--) {
      if (i < STEPS_SHOWN_AT_EACH_END || i >= steps.size() - STEPS_SHOWN_AT_EACH_END) {
        message.append(steps.get(i));
      } else if (i == STEPS_SHOWN_AT_EACH_END) {
        message.append(" ... ");
      }
    }
    String text = message.append(')').toString();
    IOException explained = failure instanceof LimitExceededException limit
        ? limit.withMessage(text)
        : new IOException(text);
    explained.initCause(failure.getCause() != null ? failure.getCause() : failure);
    return explained;
  }

  void clear() {
    if (isUnwinding()) {
      steps.clear();
    }
  }
}
