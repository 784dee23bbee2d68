/** The seam between a call and its bytes, which each transport implements. */
package org.writablerpc.client.internal.transport;
