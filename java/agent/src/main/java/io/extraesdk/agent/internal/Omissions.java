package io.extraesdk.agent.internal;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** What was chosen but could not be instrumented or followed, kept for one line per reason at exit. */
final class Omissions {
  private static final int MOST_NAMES = 10_000;

  private final Map<String, Set<String>> namesByReason = new LinkedHashMap<>();

  void add(String reason, String name) {
    keep(" was not traced, because " + reason, name);
  }

  /** For a span that ended when its method returned, and so too early. */
  void addUnfollowed(String reason, String name) {
    keep(" was not followed to its end, because " + reason, name);
  }

  private synchronized void keep(String reason, String name) {
    if (!namesByReason.containsKey(reason)) {
      namesByReason.put(reason, new LinkedHashSet<String>());
    }
    if (namesByReason.get(reason).size() < MOST_NAMES) {
      namesByReason.get(reason).add(name);
    }
  }

  synchronized void report(Warnings warnings) {
    for (Map.Entry<String, Set<String>> entry : namesByReason.entrySet()) {
      int others = entry.getValue().size() - 1;
      warnings.warn(entry.getValue().iterator().next() + entry.getKey()
          + (others > 0 ? "; nor were " + (others + 1 == MOST_NAMES ? "at least " : "") + others + " more" : ""));
    }
  }
}
