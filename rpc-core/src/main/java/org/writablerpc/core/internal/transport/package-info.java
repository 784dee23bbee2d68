/** One connection that carries frames, and what a wire must supply for it. */
package org.writablerpc.core.internal.transport;
