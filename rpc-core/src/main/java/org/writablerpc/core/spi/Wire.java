package org.writablerpc.core.spi;

/**
 * A format in which calls travel. A server serves those that it is given beside the native one, on
 * its one port, and a client speaks one. Dispatch, limits, authorization, interceptors and TLS are
 * the same on every wire.
 *
 * <p>A wire is a handle to pass to a builder. Only this library's own modules can implement one.
 */
public interface Wire {
  /** This library's own wire, which is the default. */
  static Wire standard() {
    return StandardWire.INSTANCE;
  }
}
