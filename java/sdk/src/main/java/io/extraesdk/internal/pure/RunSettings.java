package io.extraesdk.internal.pure;

import io.extraesdk.internal.ProcessFacts;
import io.extraesdk.internal.Settings;
import io.extraesdk.internal.Stderr;
import java.io.File;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The settings as Java alone follows them. It collects what it cannot follow, for one line. */
final class RunSettings {
  // Those that are followed, and those that ask for nothing.
  private static final List<String> KNOWN = Arrays.asList("on", "output", "dir", "final_dir", "program_name",
      "file_size", "overwrite", "skip_auto_library_initialize", "functions", Settings.BACKEND, "home", "parent_run",
      "categories", "config_file", "run_dir", "run_id", "native_tmpdir", "native.tmpdir", "native.dir", "max_size",
      "max_age", "keep_ended", "snapshot_on", "snapshot_count");
  // The runtime's units for a bound, from shared/config/values.cpp.
  private static final String SIZE = "(?i)(\\d+(?:\\.\\d*)?)\\s*(|B|[KMGT]i?B?)";
  private static final String TIME = "(?i)(\\d+(?:\\.\\d*)?)\\s*(|[num]s?|min|[shd])";

  private final Map<String, String> options = new LinkedHashMap<>();
  private final List<String> notes = new ArrayList<>();
  private Instant start = Instant.now();

  /** The arguments are a session's options. */
  RunSettings(String... namesAndValues) {
    for (int index = 0; index + 1 < namesAndValues.length; index += 2) {
      String value = namesAndValues[index + 1];
      options.put(String.valueOf(namesAndValues[index]), value != null ? value.trim() : "");
    }
  }

  boolean asksForTracing() {
    return isOn("on", false) || !get("output").isEmpty() || isOnInXml();
  }

  boolean startsAtLoad() {
    return asksForTracing() && !isOn("skip_auto_library_initialize", false);
  }

  boolean replaces() {
    return isOn("overwrite", true);
  }

  String categories() {
    return get("categories");
  }

  long mostBytes() {
    String limit = get("file_size");
    if (limit.matches("0*")) {
      return Long.MAX_VALUE;
    }
    if (limit.matches("\\d{1,12}")) {
      return Long.parseLong(limit) << 20;
    }
    notes.add("file_size=" + limit + " is ignored: it must be a whole number");
    return Long.MAX_VALUE;
  }

  Bound bound() {
    long bytes = quantity("max_size", SIZE, "64M", "a size such as 4096, 64K or 32M");
    if (bytes < Bound.LEAST_BYTES) {
      notes.add("max_size is raised to the least that works, 1M");
    }
    long age = quantity("max_age", TIME, "10m", "a time such as 500us, 20ms, 3s or 10M");
    return new Bound(Math.max(bytes, Bound.LEAST_BYTES), age);
  }

  /** Those of a snapshot of the run that has these settings. It may be called on any thread. */
  List<File> snapshotOutputs(String list, String reason) {
    RunSettings own = new RunSettings();
    own.start = start;
    List<File> outputs = own.parse(list);
    own.report(reason, false);
    return outputs;
  }

  /** Those of a run that starts. There is at least one. */
  List<File> outputs() {
    List<File> outputs = parse(get("output"));
    if (outputs.isEmpty()) {
      outputs.add(defaultOutput());
    }
    if (!get("run_dir").isEmpty()) {
      notes.add("`extrae run` gets nothing, so open " + outputs.get(0) + " instead of its output");
    }
    if (!get("config_file").isEmpty()) {
      notes.add("of " + get("config_file") + ", only the enabled of <trace> is read");
    }
    if (!get("snapshot_on").isEmpty()) {
      notes.add("snapshot_on is ignored, since it needs the native library");
    }
    noteIgnored(Settings.given(), KNOWN);
    noteIgnoredOptions(KNOWN);
    return outputs;
  }

  /** Those of a session that joins a run. */
  List<File> ownOutputs() {
    noteIgnoredOptions(Arrays.asList("on", "output"));
    return parse(options.getOrDefault("output", ""));
  }

  /** It stands in for the raw files, and has their name and place. */
  File defaultOutput() {
    String directory = get("final_dir").isEmpty() ? get("dir") : get("final_dir");
    String name = get("program_name").isEmpty() ? "TRACE" : get("program_name");
    File output = normal(new File(directory.isEmpty() ? "." : directory, name + TraceFile.EXTENSION));
    notes.add("there are no raw files, and the trace is " + output);
    return output;
  }

  /** Says what was not followed. With {@code isDue} there is a line in any case. */
  void report(String reason, boolean isDue) {
    if (isDue || !notes.isEmpty()) {
      Stderr.warn("recording in Java alone, because " + reason + (notes.isEmpty() ? "" : "; ")
          + String.join("; ", notes));
    }
    notes.clear();
  }

  private String get(String name) {
    return options.containsKey(name) ? options.get(name) : Settings.get(name);
  }

  // The largest number if there is no limit. A mistyped one must not let a service fill the disk.
  private long quantity(String name, String form, String usual, String example) {
    if (get(name).isEmpty()) {
      return Long.MAX_VALUE;
    }
    Matcher parts = Pattern.compile(form).matcher(get(name));
    if (!parts.matches()) {
      notes.add("using " + usual + " for " + name + "=" + get(name) + ": it must be " + example);
      parts.reset(usual).matches();
    }
    String unit = parts.group(2).toLowerCase(Locale.ROOT);
    long number = (long) (Double.parseDouble(parts.group(1)) * (form.equals(SIZE) ? bytesIn(unit) : nanosIn(unit)));
    return number != 0 ? number : Long.MAX_VALUE;
  }

  private static long bytesIn(String unit) {
    return 1L << 10 * "bkmgt".indexOf((unit + "b").charAt(0));
  }

  private static double nanosIn(String unit) {
    double[] nanos = {1, 1e3, 60e9, 1e9, 3600e9, 86_400e9};
    return unit.equals("ms") ? 1e6 : nanos["numshd".indexOf((unit + "s").charAt(0))];
  }

  private boolean isOn(String name, boolean byDefault) {
    String value = get(name);
    if (!value.isEmpty() && !Settings.isYes(value) && !Settings.isNo(value)) {
      Stderr.warn("ignoring EXTRAE_" + name.toUpperCase(Locale.ROOT) + "=" + value + ": it must be 1 or 0");
    }
    return byDefault ? !Settings.isNo(value) : Settings.isYes(value);
  }

  // Of an extrae.xml, only the switch of its root is read.
  private boolean isOnInXml() {
    String path = get("config_file");
    String xml = path.isEmpty() ? "" : ProcessFacts.read(new File(path));
    if (!path.isEmpty() && xml.isEmpty()) {
      Stderr.warn("cannot read " + path + ", which is given as the configuration");
    }
    return xml.replaceAll("(?s)<!--.*?-->", "").matches("(?is).*<trace\\s[^>]*\\benabled\\s*=\\s*[\"'](yes|true|1).*");
  }

  private void noteIgnoredOptions(List<String> followed) {
    Map<String, String> names = new LinkedHashMap<>();
    for (String name : options.keySet()) {
      names.put("the option " + name, name);
    }
    noteIgnored(names, followed);
  }

  private void noteIgnored(Map<String, String> given, List<String> followed) {
    List<String> ignored = new ArrayList<>();
    for (Map.Entry<String, String> setting : given.entrySet()) {
      if (!followed.contains(setting.getValue())) {
        ignored.add(setting.getKey());
      }
    }
    if (!ignored.isEmpty()) {
      notes.add("ignoring " + String.join(", ", ignored));
    }
  }

  // Only a comma after an extension separates, so paths may have others.
  private List<File> parse(String list) {
    List<File> outputs = new ArrayList<>();
    String name = "";
    String[] parts = list.split(",");
    for (int index = 0; index < parts.length; index++) {
      name = name.trim().isEmpty() ? parts[index] : name + "," + parts[index];
      boolean isWhole = index == parts.length - 1 || name.matches("(?s).*\\.[A-Za-z][A-Za-z0-9]*\\s*");
      if (isWhole && !name.trim().isEmpty()) {
        String path = expand(name.trim());
        String stem = path.replaceFirst("(?i)(\\.(prv|json))?\\.[a-z][a-z0-9]*$", "");
        File output = normal(new File(stem + TraceFile.EXTENSION));
        if (!path.endsWith(TraceFile.EXTENSION)) {
          notes.add(path + " is written as " + stem + TraceFile.EXTENSION);
        }
        if (!outputs.contains(output)) {
          outputs.add(output);
        }
        name = "";
      }
    }
    return outputs;
  }

  private String expand(String name) {
    StringBuilder expanded = new StringBuilder();
    for (int index = 0; index < name.length(); index++) {
      char letter = name.charAt(index) == '%' && index + 1 < name.length() ? name.charAt(index + 1) : ' ';
      if (letter == 'p') {
        expanded.append(ProcessFacts.id());
      } else if (letter == 'h') {
        expanded.append(ProcessFacts.host());
      } else if (letter == 't') {
        expanded.append(DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss-SSS", Locale.ROOT).withZone(ZoneOffset.UTC)
            .format(start));
      } else {
        expanded.append(name.charAt(index));
      }
      index += "pht%".indexOf(letter) >= 0 ? 1 : 0;
    }
    return expanded.toString();
  }

  // So that two names of one file are equal.
  private static File normal(File file) {
    try {
      File canonical = file.getCanonicalFile();
      return canonical.getName().endsWith(TraceFile.EXTENSION) ? canonical : file.getAbsoluteFile();
    } catch (IOException | SecurityException unusable) {
      return file;
    }
  }
}
