/** The running server: what its connections share, and the order in which it closes. */
package org.writablerpc.server.internal;
