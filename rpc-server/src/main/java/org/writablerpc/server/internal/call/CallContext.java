package org.writablerpc.server.internal.call;

import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.loop.BlockingHistory;
import org.writablerpc.core.internal.loop.LoopGroup;
import org.writablerpc.server.internal.auth.Security;
import org.writablerpc.server.internal.dedup.DeduplicationStore;
import org.writablerpc.server.internal.log.ServerLog;

/**
 * What all calls of one server share. Thread-safe.
 *
 * @param executor the user's executor for handlers, if there is one
 * @param misdirected how the authorizer has behaved for calls that the server has no method for
 */
public record CallContext(
    LoopGroup loops,
    @Nullable Executor executor,
    Security security,
    ServerLog log,
    Replies replies,
    CallReports reports,
    DeduplicationStore deduplication,
    StreamThreads streamThreads,
    BlockingHistory misdirected) {}
