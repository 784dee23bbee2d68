/** One call on the client, from its encoding through its attempts to its result. */
package org.writablerpc.client.internal.call;
