/** Whether two builds can run side by side. */
@NullMarked
package org.writablerpc.cli.internal.check;

import org.jspecify.annotations.NullMarked;
