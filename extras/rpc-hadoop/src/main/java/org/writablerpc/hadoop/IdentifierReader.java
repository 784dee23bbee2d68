package org.writablerpc.hadoop;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.security.token.SecretManager.InvalidToken;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.Configuration;
import org.writablerpc.io.internal.bytes.LimitExceededException;
import org.writablerpc.io.internal.bytes.MemoryMeter;
import org.writablerpc.io.internal.classes.AllowList;
import org.writablerpc.io.internal.classes.ClassNames;
import org.writablerpc.io.internal.classes.CodecContext;

/**
 * Reads the identifier of a token, whose bytes anyone can make up. Thread-safe.
 *
 * <p>An identifier's class allocates by the lengths that it reads, and only its own code knows which
 * numbers those are. So it is first tried on stand-ins for the large ones: numbers that are cheap to
 * allocate, but still more than the input holds. If it then runs off the end, or makes an array of
 * a negative stand-in, the number is a false length. Otherwise it is given the true number.
 */
final class IdentifierReader {
  /** Each round settles one large number, and the last one settles all that remain. */
  private static final int MAX_ROUNDS = 16;

  private static final int MAX_DEPTH = 16;
  private static final int MAX_HELD_BYTES = 1 << 20;

  /** This is larger than the buffers that parsers commonly ask to have filled. */
  private static final int SMALLEST_STAND_IN = 16 << 10;

  /** Hadoop's helpers take -1 for null. */
  private static final int NEGATIVE_STAND_IN = -2;

  private record Rules(AllowList allowList, GuardedReader reader) {}

  private final Map<Class<?>, Rules> rulesByClass = new ConcurrentHashMap<>();

  <T extends Writable> T read(byte[] bytes, Supplier<T> identifiers) throws InvalidToken {
    int bound = Math.max(SMALLEST_STAND_IN, 2 * Integer.highestOneBit(bytes.length));
    int trusted = 0;
    for (int round = 0; round <= MAX_ROUNDS; round++) {
      T identifier = identifiers.get();
      Rules rules = rulesByClass.computeIfAbsent(identifier.getClass(), IdentifierReader::rulesOf);
      // The low bits are kept, since they may be flags that say which fields follow.
      TrialInput small = new TrialInput(
          bytes, trusted, n -> n / 2 < bound ? n : bound | (n & (bound - 1)), rules.reader);
      Throwable failure = tryToRead(identifier, small, rules);
      if (small.endOfFirstStandIn() < 0) {
        if (failure != null) {
          throw unreadable(failure.getClass().getName());
        }
        return identifier;
      }
      TrialInput negative =
          new TrialInput(bytes, trusted, n -> n / 2 < bound ? n : NEGATIVE_STAND_IN, rules.reader);
      if (small.readByStandIn()
          || (failure != null && small.overran())
          || tryToRead(identifiers.get(), negative, rules) instanceof NegativeArraySizeException) {
        throw unreadable("it declares more than its " + bytes.length + " bytes");
      }
      // The true number may lead the reader to lengths that its stand-in did not, so only one
      // number
      // is trusted in each round, for as long as rounds remain.
      boolean lastTrial = round == MAX_ROUNDS - 1;
      trusted = lastTrial && failure == null ? bytes.length : small.endOfFirstStandIn();
    }
    throw unreadable("its class refuses it");
  }

  private static InvalidToken unreadable(String reason) {
    return new InvalidToken("the token's identifier cannot be read: " + reason);
  }

  /** Returns what the read threw, if it failed. */
  private static @Nullable Throwable tryToRead(Writable identifier, TrialInput in, Rules rules) {
    CodecContext scope = CodecContext.open(rules.allowList, MAX_DEPTH, newMeter());
    // The scope sets a context loader only if the ServiceLoader has found this module.
    Thread thread = Thread.currentThread();
    ClassLoader outer = thread.getContextClassLoader();
    thread.setContextClassLoader(rules.reader.contextLoader());
    try {
      in.readInto(identifier);
      return null;
    } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError e) {
      return e;
    } finally {
      thread.setContextClassLoader(outer);
      scope.close();
    }
  }

  private static MemoryMeter newMeter() {
    AtomicLong held = new AtomicLong();
    return bytes -> {
      if (held.addAndGet(bytes) > MAX_HELD_BYTES) {
        throw new LimitExceededException("An identifier takes over " + MAX_HELD_BYTES + " bytes");
      }
    };
  }

  /** An identifier may name what is built in, and the classes of its own fields. */
  private static Rules rulesOf(Class<?> identifier) {
    Configuration conf = new Configuration();
    conf.setClassLoader(identifier.getClassLoader());
    AllowList allowList = new AllowList(conf, conf.getClassLoader());
    for (Class<?> type = identifier; type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())) {
          addReachable(allowList, field.getGenericType());
        }
      }
    }
    return new Rules(allowList, new GuardedReader(conf));
  }

  private static void addReachable(AllowList allowList, Type type) {
    if (type instanceof ParameterizedType generic) {
      addReachable(allowList, generic.getRawType());
      for (Type argument : generic.getActualTypeArguments()) {
        addReachable(allowList, argument);
      }
    } else if (type instanceof Class<?> plain) {
      Class<?> element = ClassNames.elementType(plain);
      if (element.isEnum() || Writable.class.isAssignableFrom(element)) {
        allowList.addReachable(List.of(element));
      }
    }
  }
}
