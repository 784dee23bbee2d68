/**
 * What both sides know of a call on any transport: its target, its failure, its interceptors and
 * its listeners.
 */
package org.writablerpc.core.internal.call;
