/** Numbers, strings and arrays as bytes. It knows no class of a value. */
package org.writablerpc.io.internal.bytes;
