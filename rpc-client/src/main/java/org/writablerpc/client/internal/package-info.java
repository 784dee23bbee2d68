/** The running client: puts its parts together, and closes them. */
package org.writablerpc.client.internal;
