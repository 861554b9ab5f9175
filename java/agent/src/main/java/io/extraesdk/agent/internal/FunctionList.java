package io.extraesdk.agent.internal;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Reads a file with one pattern on each line, however an editor saved it. */
final class FunctionList {
  private static final int MAX_BYTES = 16 << 20;

  private FunctionList() {}

  static List<String> read(String path, Warnings warnings) {
    try (InputStream input = new FileInputStream(path)) {
      return parse(Streams.readAll(input, MAX_BYTES), path, warnings);
    } catch (IOException unreadable) {
      warnings.warn("cannot read the list of functions " + path + ", so they are not traced: "
          + unreadable.getMessage());
      return new ArrayList<>();
    }
  }

  static List<String> parse(byte[] bytes, String path, Warnings warnings) {
    String text = decode(bytes).replace("\r\n", "\n").replace('\r', '\n').replace('\uFEFF', ' ')
        .replace('\u00A0', ' ').replace('\t', ' ');
    List<String> patterns = new ArrayList<>();
    int number = 0;
    for (String line : text.split("\n")) {
      number++;
      String entry = before(before(before(" " + line, " #"), " //"), "(").trim();
      String pattern = before(entry, " ");
      if (!pattern.equals(entry)) {
        warnings.warn(path + ":" + number + ": a line names one method, so only \"" + pattern + "\" is used");
      }
      if (!pattern.isEmpty()) {
        patterns.add(pattern);
      }
    }
    if (patterns.isEmpty()) {
      warnings.warn("the list of functions " + path + " names none");
    }
    return patterns;
  }

  private static String before(String text, String marker) {
    int index = text.indexOf(marker);
    return index < 0 ? text : text.substring(0, index);
  }

  private static String decode(byte[] bytes) {
    Charset charset = StandardCharsets.UTF_8;
    if (bytes.length >= 2 && (bytes[0] == 0 || bytes[0] == (byte) 0xFE && bytes[1] == (byte) 0xFF)) {
      charset = StandardCharsets.UTF_16BE;
    } else if (bytes.length >= 2 && (bytes[1] == 0 || bytes[0] == (byte) 0xFF && bytes[1] == (byte) 0xFE)) {
      charset = StandardCharsets.UTF_16LE;
    }
    String text = new String(bytes, charset);
    boolean isLegacy = charset == StandardCharsets.UTF_8 && text.indexOf('\uFFFD') >= 0;
    return isLegacy ? new String(bytes, StandardCharsets.ISO_8859_1) : text;
  }
}
