package io.extraesdk.nextflow;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Consumer;

/**
 * The file that {@code extrae convert} reads, as docs/nextflow-files.md describes it. Each line is one write, so a
 * kill loses none. Any thread may call it. It keeps two bits for each task.
 */
final class Journal {
  /** Nextflow's names, as in its trace records. */
  static final List<String> RECORD_FIELDS = Arrays.asList("task_id", "hash", "native_id", "process", "tag", "name",
      "status", "exit", "attempt", "submit", "start", "complete", "realtime", "%cpu", "peak_rss", "peak_vmem", "rchar",
      "wchar", "read_bytes", "write_bytes", "cpus", "memory", "hostname", "workdir");

  private final OutputStream file;
  private final WallClock clock;
  private final Consumer<String> warnings;
  private final BitSet started = new BitSet();
  private final BitSet ended = new BitSet();
  private boolean isOpen = true;
  private boolean isWhole = true;
  private boolean hasTasks;

  Journal(OutputStream file, String runName, String host, WallClock clock, Consumer<String> warnings) {
    this.file = file;
    this.clock = clock;
    this.warnings = warnings;
    write("#nf-extrae 1\n#run\t" + escape(runName) + "\n#begin\t" + now() + "\n"
        + (host != null ? "#host\t" + escape(host) + "\n" : "") + String.join("\t", RECORD_FIELDS)
        + "\tseen\tproducers");
  }

  /** Never takes an existing name: that may be all that is left of a killed run. */
  static File createFile(File stem) throws IOException {
    File directory = stem.getAbsoluteFile().getParentFile();
    if (!directory.isDirectory()) {
      Files.createDirectories(directory.toPath());
    }
    for (int number = 1;; number++) {
      File file = new File(stem + (number > 1 ? "." + number : "") + ".journal");
      try {
        return Files.createFile(file.toPath()).toFile();
      } catch (FileAlreadyExistsException taken) {
        continue;
      }
    }
  }

  /** Not a channel, which an interrupted thread would close for all. */
  static OutputStream open(File file) throws IOException {
    return new FileOutputStream(file);
  }

  /** The task is ready, and waits for a CPU or for room in the executor's queue. */
  synchronized void pending(int task) {
    write("#pending\t" + task + "\t" + now());
  }

  /** So that a reader knows until when the running tasks have run. Returns false once nothing more is written. */
  synchronized boolean alive() {
    write("#alive\t" + now());
    return isOpen && isWhole;
  }

  /** Nextflow reports from several threads, so a short task's submission can come after its start or end. */
  synchronized void submitted(int task, Map<String, Object> fields) {
    boolean isLate = started.get(task) || ended.get(task);
    writeTask(task, isLate ? Collections.singletonMap("producers", fields.get("producers")) : fields);
  }

  synchronized void started(int task, Map<String, Object> fields) {
    started.set(task);
    if (!ended.get(task)) {
      writeTask(task, fields);
    }
  }

  synchronized void ended(int task, Map<String, Object> fields) {
    ended.set(task);
    writeTask(task, fields);
  }

  synchronized void close() {
    write("#end\t" + now());
    isOpen = false;
    try {
      file.close();
    } catch (IOException failure) {
      giveUp(failure);
    }
  }

  synchronized boolean hasTasks() {
    return hasTasks;
  }

  private void writeTask(int task, Map<String, Object> fields) {
    StringJoiner line = new StringJoiner("\t").add(Integer.toString(task));
    for (String name : RECORD_FIELDS.subList(1, RECORD_FIELDS.size())) {
      line.add(escape(fields.get(name)));
    }
    write(line.add(Long.toString(now())).add(escape(fields.get("producers"))).toString());
    hasTasks |= isWhole;
  }

  private long now() {
    return clock.read(step -> write("#step\t" + step));
  }

  // After a failure the last line may be cut, and another would be joined to it.
  private void write(String line) {
    if (isOpen && isWhole) {
      try {
        file.write((line + "\n").getBytes(StandardCharsets.UTF_8));
      } catch (IOException failure) {
        giveUp(failure);
      }
    }
  }

  private void giveUp(IOException failure) {
    if (isWhole) {
      warnings.accept("cannot write the journal, so the trace ends here: " + failure.getMessage());
    }
    isWhole = false;
  }

  private static String escape(Object value) {
    String text = value != null ? value.toString() : "";
    return text.isEmpty() ? "-"
        : text.replace("\\", "\\\\").replace("\t", "\\t").replace("\r", "\\r").replace("\n", "\\n");
  }
}
