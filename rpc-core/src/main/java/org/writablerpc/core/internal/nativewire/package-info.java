/** The frames of this library's own wire, as {@code docs/wire-protocol.md} specifies them. */
package org.writablerpc.core.internal.nativewire;
