/** Remembers the replies of calls that a client may send again. */
package org.writablerpc.server.internal.dedup;
