/** Which classes a value may name, how they are found and built, and the limits on reading. */
package org.writablerpc.io.internal.classes;
