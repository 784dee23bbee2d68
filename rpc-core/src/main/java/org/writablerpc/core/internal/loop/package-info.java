/**
 * Event loops on which quick user code runs at full speed and slow user code holds up nobody. This
 * package knows nothing of calls or frames; {@code docs/architecture.md} explains the design.
 */
package org.writablerpc.core.internal.loop;
