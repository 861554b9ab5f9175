package io.extraesdk.internal.pure;

import io.extraesdk.internal.ProcessFacts;
import io.extraesdk.internal.Stderr;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Reads a list of functions as the runtime does, in shared/rules/rule_files.cpp. */
final class FunctionList {
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private FunctionList() {}

  static String[] read(String path) {
    List<String> names = new ArrayList<>();
    for (String line : decode(ProcessFacts.read(new File(path))).replace(BYTE_ORDER_MARK, "").split("[\r\n]+")) {
      // A # starts a comment or an address, except inside a name such as Cart#total.
      String name = line.replaceFirst("^\\s*([^#]*[^#\\s](#[^#\\d][^#]*)?)?.*", "$1").trim();
      if (!name.isEmpty()) {
        names.add(name);
      }
    }
    if (names.isEmpty()) {
      Stderr.warn(path + " cannot be read or lists no function; none of its functions is recorded");
    }
    return names.toArray(new String[0]);
  }

  private static String decode(String latin1) {
    byte[] bytes = latin1.getBytes(StandardCharsets.ISO_8859_1);
    boolean hasWideMark = bytes.length >= 2 && (bytes[0] & bytes[1] & 0xFE) == 0xFE;
    return new String(bytes, hasWideMark ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8);
  }
}
