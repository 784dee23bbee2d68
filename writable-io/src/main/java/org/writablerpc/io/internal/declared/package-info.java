/** What a declared type is, whether it can be sent, which classes it reaches, and how it may change. */
package org.writablerpc.io.internal.declared;
