package org.writablerpc.io.internal.body;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.writablerpc.io.internal.body.Bodies.assertFails;
import static org.writablerpc.io.internal.body.Bodies.generic;
import static org.writablerpc.io.internal.body.Bodies.read;
import static org.writablerpc.io.internal.body.Bodies.write;

import java.io.IOException;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.writablerpc.io.Text;

/** Two versions of a class: the body of an {@code Old} one is renamed to its {@code New} twin. */
class UpgradeRulesTest {
  record OldReordered(int a, String b, long c) {}

  record NewReordered(long c, Integer a, String b) {}

  record OldGrown(String name) {}

  record NewGrown(
      String name,
      int count,
      Long boxed,
      Instant time,
      Optional<String> note,
      OptionalInt rank,
      List<String> tags,
      SortedMap<String, Long> totals,
      EnumSet<DayOfWeek> days) {}

  enum Gone {
    A
  }

  record Lost(Gone gone, List<Object> everything) {}

  @SuppressWarnings("ArrayRecordComponent") // An array of a lost class must be skipped too.
  record OldShrunk(Lost before, int kept, Lost[] after) {}

  record NewShrunk(int kept) {}

  record OldChanged(Integer count) {}

  record NewChanged(Long count) {}

  record OldElements(List<Integer> ids) {}

  record NewElements(List<Long> ids) {}

  record OldRenamed(int id, String mail) {}

  record NewRenamed(int id, String email) {}

  record OldReplaced(String mail) {}

  record NewReplaced(long phone) {}

  record OldKey(int id, int revision) {}

  record NewKey(int id) {}

  record OldPlain(int id) {}

  static final class NewPlain {
    int id;
    int added = 7;
  }

  enum OldLevel {
    LOW,
    HIGH,
    EXTREME
  }

  enum NewLevel {
    HIGH,
    LOW
  }

  enum OldKind {
    A
  }

  record NewKind() {}

  private static Object upgrade(Type sent, Object value, Type declared) throws IOException {
    String body = new String(write(sent, value), ISO_8859_1)
        .replace("$Old", "$New")
        .replace("$Lost", "$Nope")
        .replace("$Gone", "$None");
    return read(declared, body.getBytes(ISO_8859_1));
  }

  private static Object upgrade(Object value, Type declared) throws IOException {
    return upgrade(value.getClass(), value, declared);
  }

  @Test
  void membersAreMatchedByName() throws IOException {
    assertEquals(
        new NewReordered(3, 1, "b"), upgrade(new OldReordered(1, "b", 3), NewReordered.class));
  }

  @Test
  void aMissingMemberIsZeroNullOrEmpty() throws IOException {
    NewGrown expected = new NewGrown(
        "a",
        0,
        null,
        null,
        Optional.empty(),
        OptionalInt.empty(),
        List.of(),
        new TreeMap<>(),
        EnumSet.noneOf(DayOfWeek.class));

    assertEquals(expected, upgrade(new OldGrown("a"), NewGrown.class));
  }

  @Test
  void aMissingFieldKeepsWhatItsInitializerSays() throws IOException {
    NewPlain received = (NewPlain) upgrade(new OldPlain(1), NewPlain.class);

    assertEquals(1, received.id);
    assertEquals(7, received.added);
  }

  @Test
  void anUnknownMemberIsSkippedWithoutItsClasses() throws IOException {
    Lost lost = new Lost(
        Gone.A,
        Arrays.asList(
            null,
            true,
            'c',
            1.5,
            "€",
            new long[3],
            new String[][] {{"a"}},
            new Text("t"),
            Set.of(1),
            new TreeMap<>(Map.of(1, Optional.of(2))),
            BigDecimal.ONE,
            new UUID(1, 2),
            new AllowListTest.Blank()));

    assertEquals(
        new NewShrunk(5), upgrade(new OldShrunk(lost, 5, new Lost[] {lost}), NewShrunk.class));
  }

  @Test
  void aChangedTypeFailsEvenWhereTheValueWouldFit() {
    assertFails(
        () -> upgrade(new OldChanged(null), NewChanged.class),
        "NewChanged.count has changed its type: it is long here, and int at the sender");
    assertFails(
        () -> upgrade(new OldElements(List.of()), NewElements.class), "ids has changed its type");
    assertFails(() -> upgrade(OldKind.A, NewKind.class), "an enum at the sender");
  }

  @Test
  void whatLooksLikeARenameFails() {
    assertFails(
        () -> upgrade(new OldRenamed(1, null), NewRenamed.class),
        "NewRenamed.email looks renamed",
        "\"mail\"");
  }

  @Test
  void aMemberThatIsReplacedByOneOfAnotherTypeFails() {
    assertFails(
        () -> upgrade(new OldReplaced("a"), NewReplaced.class),
        "NewReplaced.phone looks replaced",
        "\"mail\"");
  }

  @Test
  void constantsAreMatchedByNameAndAnUnknownOneFails() throws IOException {
    assertEquals(NewLevel.LOW, upgrade(OldLevel.LOW, NewLevel.class));
    assertFails(() -> upgrade(OldLevel.EXTREME, NewLevel.class), "no constant \"EXTREME\"");
  }

  @Test
  void elementsOrKeysThatCollideOnceReadFail() {
    Map<OldKey, Long> map = Map.of(new OldKey(1, 1), 1L, new OldKey(1, 2), 2L);

    assertFails(
        () -> upgrade(Set.class, map.keySet(), generic(Set.class, NewKey.class)),
        "Two set elements");
    assertFails(
        () -> upgrade(Map.class, map, generic(Map.class, NewKey.class, Long.class)),
        "Two map keys");
  }
}
