package org.writablerpc.hadoop;

import java.net.ProtocolException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.writablerpc.core.internal.transport.Payload;
import org.writablerpc.io.internal.bytes.LimitExceededException;

/**
 * The header of a client's frame.
 *
 * @param isWritable whether the body is an invocation of the Writable engine
 * @param headers the call's own, after those of its connection
 */
record RequestHeader(boolean isWritable, Map<String, String> headers, int bodyStart) {
  /** From the first field to the id, in a header that we wrote. */
  private static final int ID_OFFSET = 5;

  /** So that the loop reads a header in no time. */
  private static final int MAX_BYTES = 64 * 1024;

  private static final int KIND = 1;
  private static final int OPERATION = 2;
  private static final int CALL_ID = 3;
  private static final int CLIENT_ID = 4;
  private static final int RETRY_COUNT = 5;
  private static final int CALLER_CONTEXT = 7;
  private static final int CALLER_CONTEXT_TEXT = 1;

  /** Ours, which Hadoop skips: a header's name, a zero byte and its value. */
  private static final int HEADER = 1000;

  private static final int WRITABLE_KIND = 1;
  private static final int PROTOBUF_KIND = 2;

  private static ProtoWriter begin(int kind, byte[] clientId) {
    return new ProtoWriter()
        .number(KIND, kind)
        .number(OPERATION, 0)
        .blank(CALL_ID)
        .bytes(CLIENT_ID, clientId);
  }

  /** For a frame that belongs to no call. */
  static ProtoWriter control(byte[] clientId) {
    return begin(PROTOBUF_KIND, clientId);
  }

  static byte[] call(byte[] clientId, Map<String, String> headers) {
    ProtoWriter header = begin(WRITABLE_KIND, clientId).number(RETRY_COUNT, 0);
    headers.forEach((name, value) -> {
      if (name.equals(HadoopIpc.CALLER_CONTEXT)) {
        header.message(CALLER_CONTEXT, new ProtoWriter().text(CALLER_CONTEXT_TEXT, value));
      } else {
        header.text(HEADER, name + '\0' + value);
      }
    });
    return header.delimited();
  }

  static byte[] checkSize(byte[] header) throws LimitExceededException {
    if (header.length > MAX_BYTES) {
      throw new LimitExceededException(
          "its headers take %d bytes, over the limit of %d".formatted(header.length, MAX_BYTES));
    }
    return header;
  }

  static void putId(byte[] frame, int fieldsStart, int id) {
    ProtoWriter.putPadded(frame, fieldsStart + ID_OFFSET, (id << 1) ^ (id >> 31));
  }

  static int readId(ProtoReader fields) throws ProtocolException {
    while (fields.next()) {
      if (fields.field() == CALL_ID) {
        return (fields.number() >>> 1) ^ -(fields.number() & 1);
      }
    }
    throw new ProtocolException("a frame's header does not begin with its call id");
  }

  /** Reads a call's header. What the connection says of itself wins over what a call says. */
  static RequestHeader read(Payload call, Map<String, String> ofConnection)
      throws ProtocolException {
    ProtoReader fields = ProtoReader.delimited(call, 0);
    if (fields.end() > MAX_BYTES) {
      throw new ProtocolException("a call's header is over the limit of " + MAX_BYTES + " bytes");
    }
    boolean isWritable = false;
    Map<String, String> own = null;
    while (fields.next()) {
      if (fields.field() == KIND) {
        isWritable = fields.number() == WRITABLE_KIND;
      } else if (fields.field() == CALLER_CONTEXT || fields.field() == HEADER) {
        own = own == null ? new HashMap<>() : own;
        addHeader(own, fields);
      }
    }
    if (own != null) {
      own.putAll(ofConnection);
    }
    return new RequestHeader(isWritable, own == null ? ofConnection : own, fields.end());
  }

  private static void addHeader(Map<String, String> headers, ProtoReader field)
      throws ProtocolException {
    if (field.field() == CALLER_CONTEXT) {
      String text = field.message().findText(CALLER_CONTEXT_TEXT);
      headers.put(HadoopIpc.CALLER_CONTEXT, Objects.requireNonNullElse(text, ""));
      return;
    }
    String text = field.text();
    int zero = text.indexOf('\0');
    if (zero < 0) {
      throw new ProtocolException("a header has no zero byte after its name");
    }
    headers.put(text.substring(0, zero), text.substring(zero + 1));
  }
}
