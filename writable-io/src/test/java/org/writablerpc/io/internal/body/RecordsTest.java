package org.writablerpc.io.internal.body;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.io.internal.body.Bodies.assertFails;
import static org.writablerpc.io.internal.body.Bodies.codec;
import static org.writablerpc.io.internal.body.Bodies.generic;
import static org.writablerpc.io.internal.body.Bodies.read;
import static org.writablerpc.io.internal.body.Bodies.send;
import static org.writablerpc.io.internal.body.Bodies.write;

import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.writablerpc.io.internal.bytes.LimitExceededException;
import org.writablerpc.io.internal.types.Types;

/** Records, plain classes, sealed types and exact generics. */
class RecordsTest {
  record Primitives(boolean z, byte b, char c, short s, int i, long j, float f, double d) {}

  private record Empty() {}

  record Page<T>(List<T> items, Optional<T> best) {}

  record Bounded<T extends Number>(T number) {}

  record Tree(String name, List<Tree> children) {}

  record Positive(int value) {
    Positive {
      if (value <= 0) {
        throw new IllegalArgumentException("not positive");
      }
    }
  }

  record Secret(String text) {
    @Override
    public String text() {
      if (text.isEmpty()) {
        throw new IllegalStateException("no peeking");
      }
      return text;
    }
  }

  sealed interface Result<T> {}

  record Ok<T>(T value) implements Result<T> {}

  record Code(int value) implements Result<Integer> {}

  enum Pending implements Result<String> {
    NOW
  }

  static class Animal<T> {
    private final T tag;
    transient int cached = 7;

    Animal(T tag) {
      this.tag = tag;
    }
  }

  static class Dog extends Animal<Short> {
    double weight;

    private Dog() {
      super(null);
    }

    Dog(short tag, double weight) {
      super(tag);
      this.weight = weight;
    }
  }

  static final class Puppy extends Dog {
    char letter = 'p';
  }

  static final class Node {
    Node next;
  }

  interface Store<K, V> {
    Map<K, List<V>> all(K[] keys, Page<? extends V> page);
  }

  interface Shorts<V> extends Store<Short, V> {}

  interface Bytes extends Shorts<Byte> {}

  @Test
  void everyPrimitiveComponentKeepsItsValue() throws IOException {
    for (Primitives value : List.of(
        new Primitives(true, (byte) -1, '\uffff', (short) -2, -3, Long.MIN_VALUE, -0f, Double.NaN),
        new Primitives(false, (byte) 1, 'a', (short) 2, 3, 4, -1.5f, 2.5))) {
      assertEquals(value, send(Primitives.class, value));
    }
  }

  @Test
  void aRecordMayBePrivateEmptyOrRecursive() throws IOException {
    Tree tree = new Tree("a", List.of(new Tree(null, List.of()), new Tree("c", null)));

    assertEquals(new Empty(), send(Empty.class, new Empty()));
    assertEquals(tree, send(Tree.class, tree));
  }

  @Test
  void aPlainClassSendsItsInheritedAndFinalFieldsButNoTransientOnes() throws IOException {
    Dog dog = new Dog((short) 3, 9.5);
    dog.cached = 0;

    Dog received = (Dog) send(Dog.class, dog);

    assertEquals(Short.valueOf((short) 3), ((Animal<Short>) received).tag);
    assertEquals(9.5, received.weight);
    assertEquals(7, received.cached);
  }

  @Test
  void aSubclassOfAPlainClassArrivesAsItself() throws IOException {
    Puppy puppy = new Puppy();
    puppy.letter = 'q';

    assertEquals('q', assertInstanceOf(Puppy.class, send(Dog.class, puppy)).letter);
  }

  @Test
  void typeArgumentsReachIntoGenericRecords() throws IOException {
    Page<Short> page = new Page<>(List.of((short) 1), Optional.of((short) 2));
    byte[] body = write(generic(Page.class, Short.class), page);

    assertEquals(page, send(generic(Page.class, Short.class), page));
    assertFails(
        () -> read(generic(Page.class, Long.class), body),
        "Expected java.lang.Long but found short (at value.items[0])");
  }

  @Test
  void aWildcardKeepsTheBoundOfItsParameter() throws IOException {
    Type anyBounded = generic(Bounded.class, Object.class);

    assertEquals(new Bounded<>(1.5), send(anyBounded, new Bounded<>(1.5)));
    assertEquals(generic(Bounded.class, Number.class), Types.concrete(anyBounded));
  }

  @Test
  void aSubInterfaceBindsTypeVariables() throws ReflectiveOperationException {
    Method all = Store.class.getMethod("all", Object[].class, Page.class);

    assertEquals(
        generic(Map.class, Short.class, generic(List.class, Byte.class)),
        Types.resolve(all.getGenericReturnType(), Bytes.class));
    assertEquals(Short[].class, Types.resolve(all.getGenericParameterTypes()[0], Bytes.class));
    assertEquals(
        generic(Page.class, Byte.class),
        Types.resolve(all.getGenericParameterTypes()[1], Bytes.class));
    assertEquals(Object[].class, Types.resolve(all.getGenericParameterTypes()[0], Store.class));
  }

  @Test
  void aSealedTypeCarriesEachSubtypeThatFitsItsArguments() throws IOException {
    Type results = generic(List.class, generic(Result.class, String.class));
    List<Result<String>> values = List.of(new Ok<>("a"), Pending.NOW, new Ok<>(null));

    assertEquals(values, send(results, values));
  }

  @Test
  void aSubtypeWithOtherTypeArgumentsIsBadData() throws IOException {
    Type ofText = generic(Result.class, String.class);
    byte[] code = write(generic(Result.class, Integer.class), new Code(1));
    byte[] number = write(generic(Result.class, Integer.class), new Ok<>(1));

    assertFails(() -> read(ofText, code), "but found " + Code.class.getName());
    assertFails(() -> read(ofText, number), "Expected java.lang.String but found int");
  }

  @Test
  void whatAConstructorThrowsNamesItsClassHoweverBusyTheCodecIs() throws IOException {
    BodyCodec codec = codec(Positive.class);
    byte[] negative = write(codec, new Positive(1));
    negative[2] = -1;

    for (int i = 0; i < Bodies.UNTIL_COMPOSED; i++) {
      IOException failure =
          assertFails(() -> read(codec, negative), "constructor of " + Positive.class.getName());
      assertEquals("not positive", failure.getCause().getMessage());
    }
  }

  @Test
  void whatAnAccessorThrowsNamesItsClassHoweverBusyTheCodecIs() throws IOException {
    BodyCodec codec = codec(Secret.class);

    for (int i = 0; i < Bodies.UNTIL_COMPOSED; i++) {
      write(codec, new Secret("open"));
      IOException failure =
          assertFails(() -> write(codec, new Secret("")), "accessor of " + Secret.class.getName());
      assertEquals("no peeking", failure.getCause().getMessage());
    }
  }

  @Test
  void aBadComponentIsNamedHoweverBusyTheCodecIs() throws IOException {
    BodyCodec codec = codec(Code.class);
    byte[] body = write(codec, new Code(1));
    body[1] = 0x07;

    for (int i = 0; i < Bodies.UNTIL_COMPOSED; i++) {
      IOException failure = assertFails(() -> read(codec, body));
      assertEquals("Expected int but found float (at value.value)", failure.getMessage());
    }
  }

  @Test
  void aCyclicValueFailsWithAShortMessageAndTheCodecLivesOn() throws IOException {
    BodyCodec codec = codec(Node.class);
    Node cycle = new Node();
    cycle.next = cycle;

    IOException failure =
        assertFails(LimitExceededException.class, () -> write(codec, cycle), "cyclic", ".next");

    assertTrue(failure.getMessage().length() < 300, failure.getMessage());
    assertNull(((Node) read(codec, write(codec, new Node()))).next);
  }

  @Test
  void oneCodecServesManyThreads() throws Exception {
    BodyCodec codec = codec(generic(List.class, generic(Result.class, String.class)));
    List<Callable<Void>> senders = new ArrayList<>();
    for (int thread = 0; thread < 8; thread++) {
      List<Result<String>> value = List.of(new Ok<>("thread " + thread), Pending.NOW);
      senders.add(() -> {
        for (int i = 0; i < 1000; i++) {
          assertEquals(value, read(codec, write(codec, value)));
        }
        return null;
      });
    }
    ExecutorService threads = Executors.newFixedThreadPool(senders.size());
    try {
      for (Future<Void> sender : threads.invokeAll(senders)) {
        sender.get();
      }
    } finally {
      threads.shutdown();
    }
  }
}
