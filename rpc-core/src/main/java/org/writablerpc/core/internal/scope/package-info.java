/** The call that a thread is serving. */
package org.writablerpc.core.internal.scope;
