package io.extraesdk.nextflow;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The {@code extrae} scope of nextflow.config. What makes no sense is reported, and leaves the default. */
final class Settings {
  private static final List<String> KEYS =
      Arrays.asList("enabled", "output", "insideTasks", "metrics", "journalDir", "keepJournal");

  private final Map<String, Object> values = new LinkedHashMap<>();
  private final Consumer<String> warnings;
  private final String stem;
  private final List<String> outputs = new ArrayList<>();
  private final boolean keepsJournal;

  Settings(Object scope, String runName, Consumer<String> warnings) {
    this.warnings = warnings;
    stem = "extrae-" + runName;
    if (scope instanceof Map) {
      ((Map<?, ?>) scope).forEach((key, value) -> values.put(key.toString(), value));
    } else if (scope != null) {
      warnings.accept("extrae must be a block, as in: extrae { output = 'run.pftrace' }");
    }
    for (String key : values.keySet()) {
      if (!KEYS.contains(key)) {
        warnings.accept("extrae." + key + " is not a setting; there are " + String.join(", ", KEYS));
      }
    }
    Object output = values.get("output");
    for (Object each : output instanceof Collection ? (Collection<?>) output : Collections.singleton(output)) {
      if (isLocalPath("output", each)) {
        outputs.add(each.toString());
      }
    }
    if (outputs.isEmpty()) {
      outputs.add(stem + ".pftrace");
    }
    keepsJournal = isOn("keepJournal", false);
  }

  boolean isEnabled() {
    return isOn("enabled", true);
  }

  boolean tracesInsideTasks() {
    return isOn("insideTasks", true);
  }

  boolean wantsMetrics(boolean byDefault) {
    return isOn("metrics", byDefault);
  }

  boolean keepsJournal() {
    return keepsJournal;
  }

  List<String> outputs() {
    return outputs;
  }

  /** The journal's path, without its extension. */
  File journalStem() {
    Object directory = values.get("journalDir");
    return isLocalPath("journalDir", directory) ? new File(directory.toString(), stem) : new File(stem);
  }

  private boolean isOn(String key, boolean byDefault) {
    Object value = values.get(key);
    String text = String.valueOf(value);
    if (text.equals("true") || text.equals("false")) {
      return text.equals("true");
    }
    if (value != null) {
      warnings.accept("extrae." + key + " must be true or false, so '" + value + "' is ignored");
    }
    return byDefault;
  }

  private boolean isLocalPath(String key, Object value) {
    if (value == null) {
      return false;
    }
    boolean isPath = value instanceof CharSequence || value instanceof File || value instanceof Path;
    if (isPath && !value.toString().isEmpty() && !value.toString().contains("://")) {
      return true;
    }
    warnings.accept("extrae." + key + " must be a path on this machine, so '" + value + "' is ignored");
    return false;
  }
}
