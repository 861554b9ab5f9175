package io.extraesdk;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Settings for {@link Tracer#start(Options)}. Each method returns this object. */
public final class Options {
  private final Map<String, String> settings = new LinkedHashMap<>();

  /** Nothing is set at first. */
  public Options() {}

  /**
   * Adds a trace to write at the end. The extension picks the format: {@code .pftrace}, {@code .prv},
   * {@code .prv.gz} or {@code .otf2}. Commas separate several. Where the SDK records in Java alone, as on macOS and
   * Windows, any other format becomes a {@code .pftrace}.
   */
  public Options output(String file) {
    String earlier = settings.get("output");
    return file == null ? this : set("output", earlier == null ? file : earlier + "," + file);
  }

  /** Where the raw files go, from which a trace can be made even after a crash. By default, the working directory. */
  public Options directory(String directory) {
    return set("dir", directory);
  }

  /** Processes that share this text, and the directory, make one trace. */
  public Options runId(String id) {
    return set("run_id", id);
  }

  /** Any setting, by the name of its system property without {@code extrae.}, such as {@code clock}. */
  public Options set(String name, String value) {
    settings.put(name, value);
    return this;
  }

  String[] namesAndValues() {
    List<String> words = new ArrayList<>();
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      words.add(setting.getKey());
      words.add(setting.getValue());
    }
    return words.toArray(new String[0]);
  }
}
