package io.extraesdk.agent.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The text after {@code -javaagent:extrae-agent.jar=}. An option that makes no sense is noted and ignored. */
final class Options {
  /** The options that set the property {@code extrae.NAME}, and may have several values. */
  private static final List<String> LIST_SETTINGS = Arrays.asList("output", "snapshot_on");
  /** Those with one value. The last stands. */
  private static final List<String> SINGLE_SETTINGS = Arrays.asList("max_size", "max_age", "snapshot_count");

  private final Map<String, String> settings = new HashMap<>();
  private final Map<String, List<String>> lists = new HashMap<>();
  private final Map<String, Boolean> switches = new HashMap<>();
  private final Set<String> given = new HashSet<>();
  private final List<String> problems = new ArrayList<>();

  Options(String text) {
    for (String name : new String[] {"include", "exclude", "annotation", "list"}) {
      lists.put(name, new ArrayList<String>());
    }
    switches.put("gc", true);
    switches.put("exceptions", true);
    switches.put("threads", true);
    switches.put("always", false);
    for (String option : (text == null ? "" : text).split(",")) {
      String problem = option.trim().isEmpty() ? null : read(option);
      if (problem != null) {
        problems.add("the agent ignores its option \"" + option + "\": " + problem);
      }
    }
  }

  List<String> problems() {
    return problems;
  }

  /** The SDK's settings that were given, by name. */
  Map<String, String> settings() {
    return settings;
  }

  List<String> values(String name) {
    return lists.get(name);
  }

  boolean isOn(String name) {
    return switches.get(name);
  }

  /** Whether the switch is on because the user said so. */
  boolean isAskedFor(String name) {
    return given.contains(name) && isOn(name);
  }

  /** Returns what is wrong with the option, or null. */
  private String read(String option) {
    int equals = option.indexOf('=');
    String name = (equals < 0 ? option : option.substring(0, equals)).trim();
    String value = equals < 0 ? "" : option.substring(equals + 1).trim();
    if (switches.containsKey(name)) {
      given.add(name);
      return readSwitch(name, equals < 0 ? "on" : value);
    }
    if (!lists.containsKey(name) && !LIST_SETTINGS.contains(name) && !SINGLE_SETTINGS.contains(name)) {
      return "write NAME=VALUE, where NAME is include, exclude, annotation, list, output, max_size, max_age,"
          + " snapshot_on, snapshot_count, gc, exceptions, threads or always; repeat NAME to give several values";
    }
    if (value.isEmpty()) {
      return "it needs a value";
    }
    if (lists.containsKey(name)) {
      lists.get(name).add(value);
    } else {
      boolean follows = LIST_SETTINGS.contains(name) && settings.containsKey(name);
      settings.put(name, follows ? settings.get(name) + "," + value : value);
    }
    return null;
  }

  private String readSwitch(String name, String value) {
    switch (value.toLowerCase(Locale.ROOT)) {
      case "on": case "yes": case "true": case "1":
        switches.put(name, true);
        return null;
      case "off": case "no": case "false": case "0":
        switches.put(name, false);
        return null;
      default:
        return "it takes on or off";
    }
  }
}
