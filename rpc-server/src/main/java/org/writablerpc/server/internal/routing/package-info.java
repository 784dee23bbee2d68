/** Finds the method that a call is for. */
package org.writablerpc.server.internal.routing;
