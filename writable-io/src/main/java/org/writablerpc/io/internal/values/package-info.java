/** One codec for each declared type, in the compact encoding. */
package org.writablerpc.io.internal.values;
