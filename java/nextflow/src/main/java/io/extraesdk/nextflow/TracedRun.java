package io.extraesdk.nextflow;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Map;
import java.util.UUID;
import nextflow.Session;
import nextflow.processor.TaskHandler;
import nextflow.processor.TaskRun;
import nextflow.trace.TraceRecord;

/** Follows one run from its first task to its traces. Nextflow calls it from many threads, and may pass no record. */
final class TracedRun {
  private static final long HEARTBEAT_MILLIS = 1000;

  private final Settings settings;
  private final File journalFile;
  private final Journal journal;
  private final Producers producers = new Producers();
  private final boolean wantsMetrics;
  private boolean isFinished;

  TracedRun(Session session, Settings settings) throws IOException {
    this.settings = settings;
    journalFile = Journal.createFile(settings.journalStem());
    journal = new Journal(Journal.open(journalFile), session.getRunName(), hostName(), new WallClock(), Messages::warn);
    Thread heartbeat = new Thread(this::beat, "nf-extrae heartbeat");
    heartbeat.setDaemon(true);
    heartbeat.start();

    @SuppressWarnings("unchecked")
    Map<Object, Object> config = session.getConfig();
    boolean isLocal = session.getWorkDir().getFileSystem() == FileSystems.getDefault();
    if (settings.tracesInsideTasks() && isLocal) {
      TaskEnvironment.addVariables(config);
    }
    // Nextflow fails a task that is asked for its figures and lacks ps, and nothing here tells what a task will have.
    wantsMetrics = settings.wantsMetrics(false);
    if (!wantsMetrics && settings.wantsMetrics(true) && !isOn(config, "trace") && !isOn(config, "report")) {
      Messages.note("for script time, CPU, memory and I/O set extrae.metrics = true; every task then needs ps");
    }
  }

  boolean wantsMetrics() {
    return wantsMetrics;
  }

  void pending(TaskHandler handler) {
    journal.pending(Tasks.id(handler.getTask()));
  }

  void submitted(TaskHandler handler, TraceRecord record) {
    TaskRun task = handler.getTask();
    Map<String, Object> fields = Tasks.fields(task, record);
    fields.put("status", "SUBMITTED");
    fields.put("producers", producersOf(task));
    journal.submitted(Tasks.id(task), fields);
  }

  void started(TaskHandler handler, TraceRecord record) {
    Map<String, Object> fields = Tasks.fields(handler.getTask(), record);
    fields.put("status", "RUNNING");
    journal.started(Tasks.id(handler.getTask()), fields);
  }

  void ended(TaskHandler handler, TraceRecord record) {
    TaskRun task = handler.getTask();
    Map<String, Object> fields = Tasks.fields(task, record);
    String status = handler.getStatusString();
    // A task that could not be submitted may still be called new.
    fields.put("status", status.equals("COMPLETED") || status.equals("ABORTED") ? status : "FAILED");
    // Stored files flow downstream before their task is reported, so they may not have been known at submission.
    if (producers.hasStored()) {
      fields.put("producers", producersOf(task));
    }
    if (status.equals("COMPLETED") && task.getConfig().getStoreDir() != null) {
      producers.addStored(Tasks.storedFiles(task), Producers.hashOf(task.getWorkDir()));
    }
    journal.ended(Tasks.id(task), fields);
  }

  void cached(TaskHandler handler, TraceRecord record) {
    TaskRun task = handler.getTask();
    Map<String, Object> fields = Tasks.fields(task, record);
    fields.put("status", "CACHED");
    fields.put("producers", producersOf(task));
    if (task.getWorkDir() == null) {
      // It was skipped for its storeDir, and has no hash by which its consumers could name it.
      String digits = UUID.nameUUIDFromBytes((Tasks.id(task) + task.getName()).getBytes(StandardCharsets.UTF_8))
          .toString().replace("-", "");
      String hash = digits.substring(0, 2) + "/" + digits.substring(2);
      fields.put("hash", hash);
      producers.addStored(Tasks.storedFiles(task), hash);
    }
    journal.ended(Tasks.id(task), fields);
  }

  /** An aborted run may call this from two threads. The second waits, lest the JVM end during the conversion. */
  synchronized void finish() {
    if (isFinished) {
      return;
    }
    isFinished = true;
    journal.close();
    if (!journal.hasTasks()) {
      Messages.note("no task was recorded, so there is no trace");
    } else if (!Conversion.run(journalFile, settings.outputs())) {
      return;
    }
    if (!settings.keepsJournal() && !journalFile.delete()) {
      Messages.warn("cannot remove " + journalFile);
    }
  }

  private void beat() {
    try {
      do {
        Thread.sleep(HEARTBEAT_MILLIS);
      } while (journal.alive());
    } catch (InterruptedException stop) {
      Thread.currentThread().interrupt();
    }
  }

  private String producersOf(TaskRun task) {
    if (task.getWorkDir() != null) {
      producers.addWorkDirectory(task.getWorkDir());
    }
    return producers.of(Tasks.inputFiles(task));
  }

  private static boolean isOn(Map<Object, Object> config, String scope) {
    Object values = config.get(scope);
    return values instanceof Map && String.valueOf(((Map<?, ?>) values).get("enabled")).equals("true");
  }

  // InetAddress would ask a name server, and may wait for it.
  private static String hostName() {
    try {
      return new String(Files.readAllBytes(Paths.get("/proc/sys/kernel/hostname")), StandardCharsets.UTF_8).trim();
    } catch (IOException notLinux) {
      return System.getenv("HOSTNAME");
    }
  }
}
