package org.writablerpc.core.internal.call;

/** Makes a peer's text safe for a message or a log: one line, of bounded length. */
public final class Printable {
  /** Enough for any useful message, and too little for a peer to flood a log. */
  private static final int MAX_CHARS = 4000;

  private Printable() {}

  /** The text with controls and line breaks escaped, and cut short if it is very long. */
  public static String of(String text) {
    StringBuilder safe = new StringBuilder();
    int i = 0;
    for (; i < text.length() && safe.length() < MAX_CHARS; i++) {
      char c = text.charAt(i);
      int type = Character.getType(c);
      if (c == '\n') {
        safe.append("\\n");
      } else if (type == Character.CONTROL
          || type == Character.LINE_SEPARATOR
          || type == Character.PARAGRAPH_SEPARATOR) {
        safe.append("\\u%04x".formatted((int) c));
      } else {
        safe.append(c);
      }
    }
    return (i < text.length() ? safe.append("...") : safe).toString();
  }
}
