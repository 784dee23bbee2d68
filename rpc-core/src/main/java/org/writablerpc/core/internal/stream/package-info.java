/**
 * Streams, written once for both directions and both sides. Items go from a user's stream or
 * publisher through a {@code Pump} into an {@code OutboundStream}, and come out of the peer's
 * {@code InboundStream}, which grants credit as they are read.
 */
package org.writablerpc.core.internal.stream;
