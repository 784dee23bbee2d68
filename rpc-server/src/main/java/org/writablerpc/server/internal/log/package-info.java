/** What a server logs, at a rate that no peer can raise. */
package org.writablerpc.server.internal.log;
