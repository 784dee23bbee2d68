/** Turns the user's TLS settings into handlers on channels. */
package org.writablerpc.core.internal.tls;
