/** One call on the server, from its admission to its reply. It knows no transport. */
package org.writablerpc.server.internal.call;
