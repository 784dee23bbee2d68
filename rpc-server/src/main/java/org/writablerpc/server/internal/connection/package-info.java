/** The transport of framed connections: turns frames into calls, and replies into frames. */
package org.writablerpc.server.internal.connection;
