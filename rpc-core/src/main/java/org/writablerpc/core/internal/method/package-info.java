/** An interface, inspected once. */
package org.writablerpc.core.internal.method;
