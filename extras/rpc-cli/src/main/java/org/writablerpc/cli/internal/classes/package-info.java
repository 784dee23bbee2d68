/** Classes made from a description, so that the ordinary proxy and codecs can make the call. */
@NullMarked
package org.writablerpc.cli.internal.classes;

import org.jspecify.annotations.NullMarked;
