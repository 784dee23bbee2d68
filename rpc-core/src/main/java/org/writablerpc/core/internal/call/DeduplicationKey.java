package org.writablerpc.core.internal.call;

import java.util.UUID;

/**
 * What a server recognizes a deduplicated call by.
 *
 * @param sequence counts the client's deduplicated calls, from 1
 * @param oldestOpen the client will never again send a call with a lower sequence number
 * @param newest the highest sequence number that the client has given out so far
 * @param resent whether the server may have seen this call before
 */
public record DeduplicationKey(
    UUID client, long sequence, long oldestOpen, long newest, boolean resent) {}
