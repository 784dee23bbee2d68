/** Keeps the connections to a client's servers, and chooses one for each attempt. */
package org.writablerpc.client.internal.balance;
