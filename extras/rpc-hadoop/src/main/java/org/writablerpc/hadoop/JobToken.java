package org.writablerpc.hadoop;

import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.bytes.ByteSource;
import org.writablerpc.io.internal.bytes.VarInts;

/** The two parts of a Hadoop token that prove its holder. */
final class JobToken {
  final byte[] identifier;
  final byte[] password;

  JobToken(byte[] identifier, byte[] password) {
    this.identifier = identifier;
    this.password = password;
  }

  /** Reads what Hadoop's {@code Token.encodeToUrlString} gives; null for any other text. */
  static @Nullable JobToken parse(String text) {
    try {
      byte[] bytes = Base64.getUrlDecoder().decode(text);
      ByteSource in = new ByteSource(bytes, 0, bytes.length);
      JobToken token = new JobToken(part(in), part(in));
      part(in); // Its kind.
      part(in); // Its service.
      return in.remaining() == 0 ? token : null;
    } catch (IOException | IllegalArgumentException e) {
      return null;
    }
  }

  private static byte[] part(ByteSource in) throws IOException {
    int start = in.take(VarInts.readInt(in));
    return Arrays.copyOfRange(in.array(), start, in.position());
  }

  String saslName() {
    return Base64.getEncoder().encodeToString(identifier);
  }

  char[] saslPassword() {
    return Base64.getEncoder().encodeToString(password).toCharArray();
  }
}
