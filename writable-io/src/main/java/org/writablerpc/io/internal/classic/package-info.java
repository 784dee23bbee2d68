/** The classic encoding of a value: Hadoop's ObjectWritable, byte for byte. */
package org.writablerpc.io.internal.classic;
