/** Inspects a protocol's interface once, and describes each method for the calls to look up. */
package org.writablerpc.core.internal.method;
