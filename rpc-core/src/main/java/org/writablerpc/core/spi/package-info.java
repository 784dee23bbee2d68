/** The handle of a format in which calls travel: {@link org.writablerpc.core.spi.Wire}. */
package org.writablerpc.core.spi;
