/** Operations on Java's generic types. */
package org.writablerpc.io.internal.types;
