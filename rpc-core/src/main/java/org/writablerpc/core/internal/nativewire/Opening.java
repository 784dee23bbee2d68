package org.writablerpc.core.internal.nativewire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import org.writablerpc.core.internal.call.Printable;
import org.writablerpc.core.internal.transport.ProtocolMismatch;

/**
 * The first bytes that each side sends. They are a line of text, so that a server of a line-based
 * protocol rejects them at once instead of waiting for more.
 */
public final class Opening {
  private static final String NAME = "WRPC/";
  private static final byte[] BYTES = (NAME + "1\r\n").getBytes(ISO_8859_1);

  /** A fatal TLS alert: handshake_failure. */
  private static final byte[] TLS_ANSWER = {0x15, 3, 3, 0, 2, 2, 40};

  private final byte[] seen = new byte[BYTES.length];
  private int count;

  Opening() {}

  /** Returns the mismatch of a peer that began with that byte, where TLS is required. */
  public static ProtocolMismatch plaintext(byte first) {
    byte[] answer = first == BYTES[0]
        ? TLS_ANSWER
        : httpAnswer("This port serves writable-rpc over TLS, not HTTP.\n");
    return new ProtocolMismatch("plaintext, and this side speaks TLS", false, answer);
  }

  private static byte[] httpAnswer(String text) {
    String head = "HTTP/1.1 400 Bad Request\r\nContent-Type: text/plain\r\nConnection: close\r\n";
    return (head + "Content-Length: " + text.length() + "\r\n\r\n" + text).getBytes(ISO_8859_1);
  }

  static byte[] bytes() {
    return BYTES.clone();
  }

  /** Consumes the peer's opening, and says whether it has all arrived. */
  boolean read(ByteBuffer in) throws ProtocolMismatch {
    int step = Math.min(in.remaining(), seen.length - count);
    in.get(seen, count, step);
    count += step;
    // Four bytes tell the network protocols apart, and a TLS alert is shorter than an opening.
    if (count >= 4 && !Arrays.equals(seen, 0, count, BYTES, 0, count)) {
      throw identify();
    }
    return count == seen.length;
  }

  private ProtocolMismatch identify() {
    String text = new String(seen, 0, count, ISO_8859_1);
    if (text.startsWith(NAME)) {
      String theirs = Printable.of(text.strip());
      return new ProtocolMismatch(theirs + ", and this side speaks " + NAME + "1", true, bytes());
    }
    if ((seen[0] == 0x15 || seen[0] == 0x16) && seen[1] == 3) {
      return foreign("TLS, and this side does not", bytes());
    }
    if (text.matches("(?s)(GET |PUT |POST|HEAD|DELE|OPTI|PATC|CONN|TRAC|PRI |HTTP).*")) {
      return foreign(
          "HTTP, not writable-rpc", httpAnswer("This port serves writable-rpc, not HTTP.\n"));
    }
    if (seen[0] == 0 && seen[1] == 0 && seen[3] == 4) {
      return foreign("HTTP/2 (gRPC?), not writable-rpc", bytes());
    }
    if (text.startsWith("hrpc")) {
      return foreign("Hadoop IPC, not writable-rpc", bytes());
    }
    String hex = HexFormat.ofDelimiter(" ").formatHex(seen, 0, count);
    return foreign("something other than writable-rpc, which begins " + hex, bytes());
  }

  private static ProtocolMismatch foreign(String language, byte[] answer) {
    return new ProtocolMismatch(language, false, answer);
  }
}
