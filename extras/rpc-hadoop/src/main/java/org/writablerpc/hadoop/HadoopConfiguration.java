package org.writablerpc.hadoop;

import org.writablerpc.core.internal.call.SecurityDemands;
import org.writablerpc.io.Configuration;

/**
 * A configuration that also says what Hadoop's {@code Configurable} Writables are given. A server or
 * a client refuses to start with one whose security settings it cannot honour.
 */
public final class HadoopConfiguration extends Configuration implements SecurityDemands {
  final org.apache.hadoop.conf.Configuration hadoops;

  /** Has them given a copy of {@code hadoops}, and finds classes in its loader. */
  public HadoopConfiguration(org.apache.hadoop.conf.Configuration hadoops) {
    this.hadoops = hadoops;
    setClassLoader(hadoops.getClassLoader());
  }

  /** For the builders, which ask when they start. */
  @Override
  public void requireHonouredBy(Provided provided) {
    security().requireHonouredBy(provided);
  }

  SecuritySettings security() {
    return new SecuritySettings(hadoops);
  }
}
