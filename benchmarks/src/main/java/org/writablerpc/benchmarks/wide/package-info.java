/** What each feature adds to a call, and how the cost of each kind of value grows with its size. */
@NullMarked
package org.writablerpc.benchmarks.wide;

import org.jspecify.annotations.NullMarked;
