package org.writablerpc.hadoop;

import java.io.DataInput;
import java.io.DataOutput;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.io.Writable;

/** A class that nothing allows, and that tells when it has been initialized. */
final class Bait {
  static final String NAME = Hook.class.getName();
  static final AtomicBoolean taken = new AtomicBoolean();

  private Bait() {}

  /** No test refers to it but by name. */
  public static final class Hook implements Writable {
    static {
      taken.set(true);
    }

    @Override
    public void write(DataOutput out) {}

    @Override
    public void readFields(DataInput in) {}
  }
}
