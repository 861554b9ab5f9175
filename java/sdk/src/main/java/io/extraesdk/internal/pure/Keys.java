package io.extraesdk.internal.pure;

import io.extraesdk.internal.Attributes;
import io.extraesdk.internal.Stderr;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers the names of attributes, from 1. They last as long as the process. */
final class Keys {
  // Those of the SDK. The program's keys have other numbers, whatever their names.
  static final int FOR_SPAN = 1;
  static final int SPAN = 3;
  static final int FIBER = 4;
  static final int FIRST_OF_THE_PROGRAM = 5;

  // A viewer keeps one value for each name, so the program's keys of these names get a prefix.
  private static final List<String> OWN_NAMES = Arrays.asList("for_span", "queued_ns", "span", "fiber", "unmeasured");

  private final List<String> names = new ArrayList<>(Arrays.asList("", "for_span", "queued_ns", "span", "fiber"));
  private final Map<String, Integer> numbers = new HashMap<>();

  synchronized int define(String name) {
    boolean hasRoom = numbers.size() < Attributes.MOST_KEYS || numbers.containsKey(name);
    if (!hasRoom) {
      Stderr.warn("there is room for " + Attributes.MOST_KEYS + " keys of attributes; later ones share one name");
    }
    String kept = hasRoom ? name : "(too many keys)";
    if (!numbers.containsKey(kept)) {
      names.add(OWN_NAMES.contains(kept) ? "attribute_" + kept : kept);
      numbers.put(kept, names.size() - 1);
    }
    return numbers.get(kept);
  }

  synchronized String name(int key) {
    return names.get(key);
  }
}
