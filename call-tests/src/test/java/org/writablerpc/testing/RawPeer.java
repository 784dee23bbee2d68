package org.writablerpc.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;

/** One end of a connection, which sends just the bytes that it is told to. */
public final class RawPeer implements AutoCloseable {
  /** Only turns a hang into a failure. */
  private static final int READ_LIMIT_MILLIS = 30_000;

  private static final int OPENING_BYTES = 8;

  private final Socket socket;
  private final DataInputStream in;

  /** A frame that has arrived; its payload is one char a byte. */
  public record Frame(int type, int id, String payload) {}

  public RawPeer(Socket socket) throws IOException {
    this.socket = socket;
    socket.setSoTimeout(READ_LIMIT_MILLIS);
    socket.setTcpNoDelay(true);
    in = new DataInputStream(socket.getInputStream());
  }

  public static RawPeer connect(InetSocketAddress server) throws IOException {
    return new RawPeer(new Socket(server.getAddress(), server.getPort()));
  }

  /** A loopback port that completes connections, and says nothing until they are accepted. */
  public static ServerSocket listen() throws IOException {
    ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    listener.setSoTimeout(READ_LIMIT_MILLIS);
    return listener;
  }

  public static RawPeer accept(ServerSocket listener) throws IOException {
    return new RawPeer(listener.accept());
  }

  /** Sends a greeting and reads the other side's. */
  public RawPeer greet() throws IOException {
    send(Frames.greeting());
    in.skipNBytes(OPENING_BYTES);
    expect(Frames.HELLO);
    return this;
  }

  public void send(byte[]... parts) throws IOException {
    socket.getOutputStream().write(Frames.join(parts));
  }

  /** The next frame that is not a ping. */
  public Frame next() throws IOException {
    while (true) {
      int length = in.readInt();
      int type = in.readByte();
      int id = in.readInt();
      byte[] payload = new byte[length - Frames.PREFIX_BYTES];
      in.readFully(payload);
      if (type != Frames.PING) {
        return new Frame(type, id, new String(payload, ISO_8859_1));
      }
    }
  }

  public Frame expect(int type) throws IOException {
    Frame frame = next();
    if (frame.type != type) {
      throw new AssertionError("Expected a frame of type " + type + ", not " + frame);
    }
    return frame;
  }

  /** Half-closes, unless the other side has reset the connection already. */
  public void finish() throws IOException {
    try {
      socket.shutdownOutput();
    } catch (SocketException reset) {
      // Then it has had its end of input.
    }
  }

  /** Waits for the other side to close or reset, and returns what came first, one char a byte. */
  public String readToEnd() throws IOException {
    ByteArrayOutputStream rest = new ByteArrayOutputStream();
    try {
      in.transferTo(rest);
    } catch (SocketException reset) {
      // A side that closes with input unread ends this way.
    }
    return rest.toString(ISO_8859_1);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
