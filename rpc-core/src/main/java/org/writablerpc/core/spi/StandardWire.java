package org.writablerpc.core.spi;

/** The handle of the native wire. */
enum StandardWire implements Wire {
  INSTANCE
}
