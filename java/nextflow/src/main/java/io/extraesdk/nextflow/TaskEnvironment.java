package io.extraesdk.nextflow;

import java.io.File;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/** What the tasks of a run are given, and what they can be asked for. */
final class TaskEnvironment {
  private static final String[] CONTAINER_ENGINES =
      {"docker", "podman", "singularity", "apptainer", "charliecloud", "shifter", "sarus"};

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
    variables.putIfAbsent("EXTRAE_RUN_ID", "nextflow-$$");
    if (!variables.containsKey("EXTRAE_DIR") && !variables.containsKey("EXTRAE_FINAL_DIR")) {
      variables.put("EXTRAE_DIR", "$PWD/.extrae");
      // The files are hidden as well as their directory, because an output pattern with ** looks inside it.
      variables.putIfAbsent("EXTRAE_PROGRAM_NAME", ".TRACE");
    }
    variables.putIfAbsent("EXTRAE_CMD_PREFIX", "$PWD/.extrae/.state.");
    config.put("env", variables);
  }

  /** Nextflow fails a task that is asked for its figures and has no {@code ps}, which an image may lack. */
  static boolean hasPs(Map<Object, Object> config) {
    boolean usesImages = config.containsKey("k8s") || Stream.of(CONTAINER_ENGINES).anyMatch(key -> isOn(config, key));
    return !usesImages && Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
        .anyMatch(directory -> new File(directory, "ps").canExecute());
  }

  static boolean isOn(Map<Object, Object> config, String scope) {
    Object settings = config.get(scope);
    return settings instanceof Map && String.valueOf(((Map<?, ?>) settings).get("enabled")).equals("true");
  }
}
