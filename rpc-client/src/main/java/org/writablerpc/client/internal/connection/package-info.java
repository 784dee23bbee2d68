/** The transport of framed connections over sockets. */
package org.writablerpc.client.internal.connection;
