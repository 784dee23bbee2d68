/** The codecs of whole bodies: the arguments, the result or the exception of a call. */
package org.writablerpc.io.internal.body;
