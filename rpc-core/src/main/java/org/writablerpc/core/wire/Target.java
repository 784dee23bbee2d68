package org.writablerpc.core.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a call is for. A server looks the encoded form up as it stands, and parses it only to say
 * what it lacks.
 */
public record Target(String protocol, long version, String signature) {
  /** The version, the protocol's name, a zero byte and the method's signature. */
  public byte[] toBytes() {
    byte[] names = (protocol + '\0' + signature).getBytes(UTF_8);
    return ByteBuffer.allocate(Long.BYTES + names.length)
        .putLong(version)
        .put(names)
        .array();
  }

  static Target read(byte[] bytes, int start, int end) throws ProtocolException {
    int namesStart = Math.min(start + Long.BYTES, end);
    String names = new String(bytes, namesStart, end - namesStart, UTF_8);
    int zero = names.lastIndexOf('\0');
    if (zero < 0) {
      throw new ProtocolException("a call does not name its protocol and method");
    }
    long version = ByteBuffer.wrap(bytes).getLong(start);
    return new Target(names.substring(0, zero), version, names.substring(zero + 1));
  }

  // The equals that JDK 17 makes for a record keeps its class loader from ever being collected.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Target that
        && version == that.version
        && protocol.equals(that.protocol)
        && signature.equals(that.signature);
  }

  @Override
  public int hashCode() {
    return Objects.hash(protocol, version, signature);
  }
}
