package io.extraesdk;

import java.time.Duration;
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
    return append("output", file);
  }

  /** Where the raw files go, from which a trace can be made even after a crash. By default, the working directory. */
  public Options directory(String directory) {
    return set("dir", directory);
  }

  /** Processes that share this text, and the directory, make one trace. */
  public Options runId(String id) {
    return set("run_id", id);
  }

  /** Keeps only the newest part of the recording, in files of at most that many bytes together. */
  public Options maxSize(long bytes) {
    return set("max_size", Long.toString(bytes));
  }

  /** Keeps only that much of the recording's time, in whole milliseconds. */
  public Options maxAge(Duration age) {
    return age == null ? this : set("max_age", millisOf(age) + "ms");
  }

  /** Adds a rule such as {@code request>50ms}, which saves the moments around each slower region or span. */
  public Options snapshotOn(String rule) {
    return append("snapshot_on", rule);
  }

  /** How many of those snapshots are kept: the slowest. */
  public Options snapshotCount(int count) {
    return set("snapshot_count", Integer.toString(count));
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

  private Options append(String name, String item) {
    String earlier = settings.get(name);
    return item == null ? this : set(name, earlier == null ? item : earlier + "," + item);
  }

  // A cast to long saturates where toMillis would throw.
  private static long millisOf(Duration time) {
    return (long) Math.ceil(time.getSeconds() * 1e3 + time.getNano() / 1e6);
  }
}
