package org.writablerpc.core.internal.call;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a call is for. A server looks the encoded form up as it stands, and parses it only to say
 * what it lacks.
 */
public record Target(String protocol, long version, String signature) {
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
