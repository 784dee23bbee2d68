package org.writablerpc.io.internal.classes;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;
import org.writablerpc.io.internal.bytes.ByteSink;

/** The gzip and zlib forms. Inflating counts against the limit of the current {@link CodecContext}. */
public final class Compression {
  /** The limit on inflated bytes is checked after each chunk, so it is passed by at most this much. */
  private static final int CHUNK = 4096;

  private Compression() {}

  /** Compresses as gzip, at the default level. */
  public static ByteSink gzip(byte[] bytes) throws IOException {
    ByteSink compressed = new ByteSink(64);
    try (OutputStream out = new GZIPOutputStream(compressed, CHUNK)) {
      out.write(bytes);
    }
    return compressed;
  }

  /** Compresses as zlib, at the fastest level. */
  public static ByteSink deflate(byte[] bytes, int length) throws IOException {
    ByteSink compressed = new ByteSink(64);
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    try (OutputStream out = new DeflaterOutputStream(compressed, deflater, CHUNK)) {
      out.write(bytes, 0, length);
    } finally {
      deflater.end();
    }
    return compressed;
  }

  public static ByteSink gunzip(byte[] compressed) throws IOException {
    try (InputStream in = new GzipInput(compressed)) {
      return drain(in);
    }
  }

  public static ByteSink inflate(byte[] compressed) throws IOException {
    Inflater inflater = new Inflater();
    try (InputStream in =
        new InflaterInputStream(new ByteArrayInputStream(compressed), inflater, CHUNK)) {
      ByteSink inflated = drain(in);
      if (!inflater.finished()) {
        throw new ZipException("The zlib stream asks for a preset dictionary");
      }
      return inflated;
    } finally {
      inflater.end();
    }
  }

  private static ByteSink drain(InputStream in) throws IOException {
    CodecContext context = CodecContext.enter(null);
    try {
      ByteSink inflated = new ByteSink(64);
      byte[] chunk = new byte[CHUNK];
      for (int count = in.read(chunk); count >= 0; count = in.read(chunk)) {
        context.chargeInflated(count);
        inflated.write(chunk, 0, count);
      }
      return inflated;
    } finally {
      context.exit();
    }
  }

  /** The JDK's reader calls itself for each empty gzip member, which could overflow the stack. */
  private static final class GzipInput extends GZIPInputStream {
    /** Far more than any real writer makes, and few enough to fit any stack. */
    private static final int MAX_EMPTY_MEMBERS = 64;

    private int depth;

    GzipInput(byte[] compressed) throws IOException {
      super(new ByteArrayInputStream(compressed), CHUNK);
    }

    @Override
    public int read(byte[] target, int start, int length) throws IOException {
      if (++depth > MAX_EMPTY_MEMBERS) {
        throw new ZipException(
            "The gzip data has " + MAX_EMPTY_MEMBERS + " empty members in a row");
      }
      int count = super.read(target, start, length);
      depth--;
      return count;
    }
  }
}
