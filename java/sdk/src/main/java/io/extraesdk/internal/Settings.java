package io.extraesdk.internal;

import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Reads settings without the runtime. A system property wins over a variable, even if it is empty. */
public final class Settings {
  public static final String BACKEND = "backend";

  private static final int PREFIX_LENGTH = "extrae.".length();

  private Settings() {}

  /** Empty if it has no value. */
  public static String get(String name) {
    String property;
    try {
      property = System.getProperty("extrae." + name);
    } catch (SecurityException denied) {
      property = null;
    }
    if (property != null) {
      return property.trim();
    }
    String value = variable("EXTRAE_" + name.toUpperCase(Locale.ROOT));
    return value.isEmpty() && name.equals("config_file") ? variable("MPTRACE_CONFIG_FILE") : value;
  }

  public static boolean isYes(String value) {
    return value.equals("1") || value.equalsIgnoreCase("yes") || value.equalsIgnoreCase("true");
  }

  public static boolean isNo(String value) {
    return value.equals("0") || value.equalsIgnoreCase("no") || value.equalsIgnoreCase("false");
  }

  /** The back end decides whether they do, and reports a value that makes no sense. */
  static boolean mayTurnTracingOn() {
    return !get("on").isEmpty() && !isNo(get("on")) || !get("output").isEmpty() || !get("config_file").isEmpty()
        || !get("run_dir").isEmpty() || !get("parent_run").isEmpty() || get(BACKEND).equals("native");
  }

  /** Tells a program that called {@code Init} in vain how to turn tracing on. */
  public static void explainThatTracingIsOff() {
    if (!isNo(get("on"))) {
      Stderr.warn("tracing is off; set EXTRAE_OUTPUT=trace.prv to record, or EXTRAE_ON=0 to hide this line");
    }
  }

  /** Each property and variable that looks like a setting and has a value, with its name after the prefix. */
  public static Map<String, String> given() {
    Map<String, String> names = new TreeMap<>();
    try {
      for (String name : System.getProperties().stringPropertyNames()) {
        if (hasPrefix(name) && !System.getProperty(name, "").isEmpty()) {
          names.put(name, name.substring(PREFIX_LENGTH));
        }
      }
      for (Map.Entry<String, String> variable : System.getenv().entrySet()) {
        if (variable.getKey().startsWith("EXTRAE_") && !variable.getValue().isEmpty()) {
          names.put(variable.getKey(), variable.getKey().substring(PREFIX_LENGTH).toLowerCase(Locale.ROOT));
        }
      }
      return names;
    } catch (SecurityException denied) {
      return names;
    }
  }

  static String variable(String name) {
    try {
      String value = System.getenv(name);
      return value != null ? value.trim() : "";
    } catch (SecurityException denied) {
      return "";
    }
  }

  private static boolean hasPrefix(String name) {
    return name.length() > PREFIX_LENGTH && name.regionMatches(true, 0, "extrae", 0, PREFIX_LENGTH - 1)
        && "._-".indexOf(name.charAt(PREFIX_LENGTH - 1)) >= 0;
  }
}
