/** Names and messages as a person types and reads them. */
@NullMarked
package org.writablerpc.cli.internal.text;

import org.jspecify.annotations.NullMarked;
