package io.extraesdk.internal;

import java.util.Locale;
import java.util.Map;

/** Notices that tracing is off only because a setting that turns it on is misspelt. The runtime checks the others. */
final class Misspellings {
  private static final String[] SWITCHES = {"on", "output", "config_file"};

  private Misspellings() {}

  static void report() {
    if (Settings.isNo(Settings.get("on"))) {
      return;
    }
    for (Map.Entry<String, String> given : Settings.given().entrySet()) {
      String name = given.getKey();
      for (String real : SWITCHES) {
        if (!isClose(lettersOf(given.getValue()), lettersOf(real)) || name.equals("extrae." + real)) {
          continue;
        }
        String variable = "EXTRAE_" + real.toUpperCase(Locale.ROOT);
        if (Settings.variable(name).isEmpty()) {
          Stderr.warn("the property " + name + " is no setting, and is ignored; did you mean extrae." + real + "?");
        } else if (!name.equals(variable)) {
          Stderr.warn(name + " is no setting, and is ignored; did you mean " + variable + "?");
        }
      }
    }
  }

  private static String lettersOf(String name) {
    return name.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "").replace(".", "");
  }

  // The runtime's rule, in shared/config/misspellings.cpp.
  private static boolean isClose(String given, String real) {
    boolean isCutOrExtended = given.startsWith(real) || real.startsWith(given);
    return isWithin(real.length() < 7 ? 1 : 2, given, real)
        || isCutOrExtended && Math.min(given.length(), real.length()) >= 3;
  }

  // An edit adds, removes or replaces a letter, or swaps two neighbours.
  private static boolean isWithin(int edits, String from, String to) {
    if (edits < 0 || from.isEmpty() || to.isEmpty()) {
      return from.length() + to.length() <= edits;
    }
    if (from.charAt(0) == to.charAt(0)) {
      return isWithin(edits, from.substring(1), to.substring(1));
    }
    boolean isSwap = from.indexOf(to.charAt(0)) == 1 && to.indexOf(from.charAt(0)) == 1;
    return isWithin(edits - 1, from.substring(1), to) || isWithin(edits - 1, from, to.substring(1))
        || isWithin(edits - 1, from.substring(1), to.substring(1))
        || isSwap && isWithin(edits - 1, from.substring(2), to.substring(2));
  }
}
