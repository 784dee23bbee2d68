package org.writablerpc.io.internal.values;

import java.lang.reflect.Type;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.writablerpc.io.internal.compact.ClassEntry;
import org.writablerpc.io.internal.compact.ClassEntry.Member;
import org.writablerpc.io.internal.compact.Encoder;
import org.writablerpc.io.internal.declared.PartialValue;
import org.writablerpc.io.internal.declared.Unsendable;

/** A {@link PartialValue}. Each choice of its members has a table entry of its own. */
final class PartialRecordCodec extends RecordCodec {
  private final CodecRegistry registry;
  private final Map<BitSet, ClassEntry> entries = new ConcurrentHashMap<>();

  PartialRecordCodec(Type type, CodecRegistry registry) throws Unsendable {
    super(type, registry);
    this.registry = registry;
  }

  @Override
  void writeOwn(Encoder out, Object value) throws Throwable {
    List<Member> all = entry.members();
    BitSet present = new BitSet();
    for (int i = 0; i < all.size(); i++) {
      present.set(i, ((PartialValue) value).hasMember(all.get(i).name()));
    }
    if (present.cardinality() == all.size()) {
      super.writeOwn(out, value);
      return;
    }
    out.writeTag(entries.computeIfAbsent(
        present,
        chosen -> registry.newVersion(entry, chosen.stream().mapToObj(all::get).toList())));
    for (int i = present.nextSetBit(0); i >= 0; i = present.nextSetBit(i + 1)) {
      writeMember(out, value, i);
    }
  }
}
