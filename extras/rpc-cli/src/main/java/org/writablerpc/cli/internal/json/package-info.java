/** Values from JSON and to JSON, led by their declared types. */
@NullMarked
package org.writablerpc.cli.internal.json;

import org.jspecify.annotations.NullMarked;
