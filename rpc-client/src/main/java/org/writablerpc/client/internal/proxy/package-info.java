/** Turns the methods of an interface into calls. */
package org.writablerpc.client.internal.proxy;
