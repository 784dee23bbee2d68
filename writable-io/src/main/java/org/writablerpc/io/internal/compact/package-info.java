/** The bytes of the compact encoding: tags, strings and the name table. It knows no declared types. */
package org.writablerpc.io.internal.compact;
