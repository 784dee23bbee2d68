/** The protocols that every server has. */
package org.writablerpc.server.internal.builtin;
