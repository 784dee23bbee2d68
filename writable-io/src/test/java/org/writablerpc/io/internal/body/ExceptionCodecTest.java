package org.writablerpc.io.internal.body;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.writablerpc.io.Configuration;
import org.writablerpc.io.internal.bytes.ByteSink;
import org.writablerpc.io.internal.bytes.MemoryMeter;

/** Which exceptions are built again, and as what. */
class ExceptionCodecTest {
  private static ExceptionCodec.Rebuilt send(Throwable thrown) throws IOException {
    ExceptionCodec codec =
        new Codecs(new Configuration(), null, 256).exceptions(List.of(), Set.of());
    ByteSink sink = new ByteSink(16);
    codec.write(sink, thrown);
    return codec.read(sink.array(), 0, sink.size(), MemoryMeter.UNLIMITED);
  }

  @Test
  void anUncheckedIoExceptionKeepsItsTypeAndHasACauseThatRevealsNothing() throws IOException {
    Throwable caught = send(new UncheckedIOException("no ledger", new FileNotFoundException("/x")))
        .exception();

    assertSame(UncheckedIOException.class, caught.getClass());
    assertEquals("no ledger", caught.getMessage());
    assertSame(IOException.class, caught.getCause().getClass());
    assertEquals("no ledger", caught.getCause().getMessage());
  }

  @Test
  void anUncheckedIoExceptionKeepsTheMessageThatItTookFromItsCause() throws IOException {
    Throwable caught = send(new UncheckedIOException(new IOException("disk"))).exception();

    assertEquals("java.io.IOException: disk", caught.getMessage());
  }

  @Test
  void anUncommonOneIsNotBuilt() throws IOException {
    assertNull(send(new IllegalMonitorStateException("not held")));
  }

  static final class Overdrawn extends IOException {
    Overdrawn(String message) {
      super(message);
    }
  }

  /** Has none of the tests' classes, and counts how often it is searched. */
  private static final class BareLoader extends ClassLoader {
    int searches;

    BareLoader() {
      super(getPlatformClassLoader());
    }

    @Override
    protected URL findResource(String name) {
      searches++;
      return null;
    }
  }

  private static ExceptionCodec codecOn(BareLoader loader, Configuration conf) {
    conf.setClassLoader(loader);
    return new Codecs(conf, loader, 256).exceptions(List.of(IOException.class), Set.of());
  }

  @Test
  void aClassThatOnlyTheServerHasIsNotSearchedForOnEveryCall() throws IOException {
    BareLoader loader = new BareLoader();
    ExceptionCodec codec = codecOn(loader, new Configuration());
    long start = System.nanoTime();
    assertNull(codec.rebuild(Overdrawn.class.getName(), "first"));
    int searchesForOne = loader.searches;

    for (int i = 0; i < 1000; i++) {
      assertNull(codec.rebuild(Overdrawn.class.getName(), "again"));
    }

    long tenthsOfASecond = (System.nanoTime() - start) / 100_000_000;
    assertTrue(searchesForOne > 0);
    assertTrue(
        loader.searches <= searchesForOne * (1 + tenthsOfASecond), loader.searches + " times");
  }

  @Test
  @Timeout(30)
  void aClassThatWasMissingIsFoundOnceItIsAllowed() throws Exception {
    Configuration conf = new Configuration();
    ExceptionCodec codec = codecOn(new BareLoader(), conf);
    assertNull(codec.rebuild(Overdrawn.class.getName(), "unknown"));

    conf.allow(Overdrawn.class);

    ExceptionCodec.Rebuilt rebuilt;
    while ((rebuilt = codec.rebuild(Overdrawn.class.getName(), "known")) == null) {
      Thread.sleep(10);
    }
    assertSame(Overdrawn.class, rebuilt.exception().getClass());
  }
}
