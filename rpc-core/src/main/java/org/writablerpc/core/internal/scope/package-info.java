/** Tracks the call that a thread is serving, and tells listeners when it is cancelled. */
package org.writablerpc.core.internal.scope;
