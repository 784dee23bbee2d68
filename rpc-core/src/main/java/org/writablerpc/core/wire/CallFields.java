package org.writablerpc.core.wire;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.limits.Limits;
import org.writablerpc.io.codec.BigEndian;
import org.writablerpc.io.codec.LimitExceededException;

/** The fields of a CALL frame. */
public final class CallFields {
  private static final int TIME_LEFT = 1;
  private static final int TARGET = 2;
  private static final int HEADER = 3;
  private static final int KEY = 4;
  private static final int EXACT = 5;

  /** We write the time first and then any key, so that they can be filled in when the frame leaves. */
  private static final int TIME_LEFT_OFFSET = FrameType.PREFIX_BYTES + 2;

  private static final int KEY_OFFSET = TIME_LEFT_OFFSET + Long.BYTES + 2;

  private final byte[] payload;
  private long nanosLeft = Limits.FOREVER_NANOS;
  private int targetStart;
  private int targetEnd;
  private Map<String, String> headers = Map.of();
  private @Nullable CallKey key;
  private boolean exact;
  private final int bodyStart;

  /** Reads the fields. */
  public CallFields(Payload frame) throws IOException {
    payload = frame.bytes();
    FieldReader fields = new FieldReader(frame);
    while (fields.next()) {
      if (fields.tag() == TIME_LEFT) {
        nanosLeft = Math.max(0, Math.min(fields.number(), Limits.FOREVER_NANOS));
      } else if (fields.tag() == TARGET) {
        targetStart = fields.start();
        targetEnd = fields.end();
      } else if (fields.tag() == HEADER) {
        addHeader(fields.text());
      } else if (fields.tag() == KEY) {
        key = CallKey.read(payload, fields.start(), fields.end());
      } else if (fields.tag() == EXACT) {
        exact = true;
      }
    }
    bodyStart = fields.end();
  }

  /** Describes a call of another wire, which has no deadline and no key. */
  public CallFields(
      byte[] target, int targetStart, int targetEnd, Map<String, String> headers, int bodyStart) {
    payload = target;
    this.targetStart = targetStart;
    this.targetEnd = targetEnd;
    this.headers = headers;
    this.bodyStart = bodyStart;
  }

  /** Starts a CALL frame for an encoded {@link Target}. */
  public static FrameWriter write(
      byte[] target, boolean keyed, Map<String, String> headers, int capacity)
      throws LimitExceededException {
    FrameWriter frame = new FrameWriter(FrameType.CALL, capacity).field(TIME_LEFT, 0);
    if (keyed) {
      frame.field(KEY, new byte[CallKey.BYTES]);
    }
    frame.field(TARGET, target);
    if (!headers.isEmpty()) {
      headers.forEach((name, value) -> frame.field(HEADER, name + '\0' + value));
    }
    int size = frame.size() - FrameType.PREFIX_BYTES;
    if (size > FieldReader.MAX_BYTES) {
      throw new LimitExceededException("its name and headers take %d bytes, over the limit of %d"
          .formatted(size, FieldReader.MAX_BYTES));
    }
    return frame;
  }

  /** Adds to a frame that {@link #write} started that no other method will do; see {@link #isExact}. */
  public static FrameWriter exact(FrameWriter frame) {
    return frame.field(EXACT, new byte[0]);
  }

  /** Whether the caller has another method that differs from this one only in primitives and boxes. */
  public boolean isExact() {
    return exact;
  }

  /** Fills in the time of a frame that {@link #write} started. */
  public static void setTimeLeft(OutgoingFrame call, long nanos) {
    BigEndian.putLong(call.bytes, TIME_LEFT_OFFSET, nanos);
  }

  /** Fills in the key of a frame that was started as keyed. */
  public static void setKey(OutgoingFrame call, CallKey key) {
    key.write(call.bytes, KEY_OFFSET);
  }

  private void addHeader(String text) throws ProtocolException {
    int zero = text.indexOf('\0');
    if (zero < 0) {
      throw new ProtocolException("a header has no zero byte after its name");
    }
    if (headers.isEmpty()) {
      headers = new HashMap<>();
    }
    headers.put(text.substring(0, zero), text.substring(zero + 1));
  }

  public long nanosLeft() {
    return nanosLeft;
  }

  public boolean hasTarget(byte[] encoded) {
    return Arrays.equals(payload, targetStart, targetEnd, encoded, 0, encoded.length);
  }

  /** The encoded target, as a key for a map. */
  public ByteBuffer targetKey() {
    return ByteBuffer.wrap(payload, targetStart, targetEnd - targetStart);
  }

  public Target target() throws ProtocolException {
    return Target.read(payload, targetStart, targetEnd);
  }

  public Map<String, String> headers() {
    return headers;
  }

  /** Null unless the call is deduplicated. */
  public @Nullable CallKey key() {
    return key;
  }

  public int bodyStart() {
    return bodyStart;
  }
}
