/** Finds out who a caller is, and what it may call. */
package org.writablerpc.server.internal.auth;
