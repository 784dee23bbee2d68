package org.writablerpc.zookeeper;

/** A node cannot be given the rights that its parent's ACL calls for. */
final class UnusableAclException extends Exception {
  UnusableAclException(String reason) {
    super(reason);
  }
}
