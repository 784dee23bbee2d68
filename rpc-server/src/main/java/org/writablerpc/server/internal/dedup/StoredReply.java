package org.writablerpc.server.internal.dedup;

import org.jspecify.annotations.Nullable;
import org.writablerpc.core.Status;

/**
 * A reply as the transport encoded it.
 *
 * @param status null for a result
 */
@SuppressWarnings("ArrayRecordComponent") // The bytes are never changed or compared.
public record StoredReply(byte[] bytes, @Nullable Status status) {}
