package org.writablerpc.io.internal.declared;

/**
 * An instance of a plain class that travels without some of its members, as an older build's would.
 * It serves a sender that does not have the real class, and so cannot know its defaults.
 */
public interface PartialValue {
  /** Whether the member of that name has a value to send. */
  boolean hasMember(String name);
}
