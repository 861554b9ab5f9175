package io.extraesdk.internal;

import java.nio.charset.StandardCharsets;

/** Turns Java's texts into a trace's by the shim's rule, so that both back ends give one name the same bytes. */
public final class Texts {
  private static final char REPLACEMENT = 0xFFFD;

  private Texts() {}

  /** A NUL becomes a blank, and half of a surrogate pair the replacement character. */
  public static byte[] utf8(String text) {
    return valueUtf8(text.replace('\0', ' '));
  }

  /** The same for the value of an attribute, which keeps a NUL. */
  public static byte[] valueUtf8(String text) {
    char[] units = text.toCharArray();
    for (int index = 0; index < units.length; index++) {
      if (index + 1 < units.length && Character.isSurrogatePair(units[index], units[index + 1])) {
        index++;
      } else if (Character.isSurrogate(units[index])) {
        units[index] = REPLACEMENT;
      }
    }
    return new String(units).getBytes(StandardCharsets.UTF_8);
  }
}
