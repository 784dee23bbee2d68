/** The limits of a server or a client, and the accounts that keep it within them. */
package org.writablerpc.core.internal.memory;
