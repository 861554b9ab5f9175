package io.extraesdk.nextflow;

import java.util.LinkedHashMap;
import java.util.Map;

/** The variables that the tasks of a run are given. */
final class TaskEnvironment {
  private TaskEnvironment() {}

  /**
   * Adds to the {@code env} scope, which is no part of a task's hash. The task's wrapper expands these values in the
   * work directory, before it moves to any scratch directory.
   */
  static void addVariables(Map<Object, Object> config) {
    Map<Object, Object> variables = new LinkedHashMap<>();
    if (config.get("env") instanceof Map) {
      variables.putAll((Map<?, ?>) config.get("env"));
    }
    variables.putIfAbsent("EXTRAE_ON", "1");
    if (!variables.containsKey("EXTRAE_DIR") && !variables.containsKey("EXTRAE_FINAL_DIR")) {
      variables.put("EXTRAE_DIR", "$PWD/.extrae");
      // The files are hidden as well as their directory, because an output pattern with ** looks inside it.
      variables.putIfAbsent("EXTRAE_PROGRAM_NAME", ".TRACE");
      variables.putIfAbsent("EXTRAE_IN_WORKFLOW", "1");
    }
    variables.putIfAbsent("EXTRAE_CMD_PREFIX", "$PWD/.extrae/.state.");
    config.put("env", variables);
  }
}
