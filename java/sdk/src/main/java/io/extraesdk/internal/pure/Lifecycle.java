package io.extraesdk.internal.pure;

import io.extraesdk.internal.Copies;
import io.extraesdk.internal.Settings;
import io.extraesdk.internal.Stderr;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Starts and ends runs. The settings, {@code Init} and sessions each hold the run open, and have outputs. The run is
 * written to one of those, and copied to the others when their holder lets go. The lock of {@link Copies} guards it.
 */
final class Lifecycle {
  // The holder that stands for the settings and for Init. Sessions count from 1.
  private static final int SETTINGS = 0;
  private static final long MOST_REWRITING_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final JavaBackend backend;
  private final String reason;
  private final boolean isExpected;
  private final Map<Integer, List<File>> holders = new LinkedHashMap<>();
  // Those of holders that have let go, and that are written when the run ends.
  private final List<File> outputsAtEnd = new ArrayList<>();
  private volatile Run run;
  private volatile int epoch;
  private volatile RunSettings settings;
  private File current;
  private Thread hook;
  private int lastSession;
  private long rewritingNanos;

  Lifecycle(JavaBackend backend, String reason, boolean isExpected) {
    this.backend = backend;
    this.reason = reason;
    this.isExpected = isExpected;
    // The settings must not start again, and replace the trace, because another class loader has come.
    epoch = Copies.isWithdrawn() ? hashCode() | 1 : 0;
  }

  /** Null while tracing is off. */
  Run run() {
    return run;
  }

  int epoch() {
    return epoch;
  }

  void applySettings() {
    Copies.offer(backend);
    RunSettings given = new RunSettings();
    if (!holders.containsKey(SETTINGS) && (run != null || epoch == 0) && given.startsAtLoad()) {
      hold(SETTINGS, given);
    }
  }

  void init() {
    RunSettings given = new RunSettings();
    if (holders.containsKey(SETTINGS)) {
      return;
    }
    if (run != null || given.asksForTracing()) {
      hold(SETTINGS, given);
    } else {
      Settings.explainThatTracingIsOff();
    }
  }

  void fini() {
    List<File> outputs = holders.get(SETTINGS);
    if (outputs != null) {
      outputsAtEnd.addAll(outputs);
      holders.put(SETTINGS, Collections.<File>emptyList());
      release(SETTINGS);
    }
  }

  int start(String[] namesAndValues) {
    return hold(++lastSession, new RunSettings(namesAndValues)) ? lastSession : 0;
  }

  boolean stop(int session) {
    return !holders.containsKey(session) || release(session);
  }

  /** It needs no lock. */
  boolean snapshot(String names, long lastNanos) {
    Run saved = run;
    if (saved == null) {
      return false;
    }
    List<File> outputs = settings.snapshotOutputs(names, reason);
    if (outputs.isEmpty()) {
      Stderr.warn("a snapshot needs the name of its output");
    }
    boolean hasSucceeded = !outputs.isEmpty();
    for (File output : outputs) {
      hasSucceeded &= saved.snapshot(output, lastNanos);
    }
    return hasSucceeded;
  }

  /** A label that a shutdown hook defines may be the last thing that happens. */
  void afterDefinition() {
    Run exiting = run;
    if (exiting != null && exiting.writesThrough() && exiting.isWritable()) {
      synchronized (Copies.LOCK) {
        long began = System.nanoTime();
        if (rewritingNanos < MOST_REWRITING_NANOS) {
          exiting.save();
        }
        rewritingNanos += System.nanoTime() - began;
      }
    }
  }

  private boolean hold(int holder, RunSettings given) {
    if (run != null) {
      boolean hasOutputs = holder == SETTINGS && !Settings.get("output").isEmpty();
      holders.put(holder, hasOutputs ? given.outputs() : given.ownOutputs());
      given.report(reason, false);
      mirror();
      return true;
    }
    List<File> outputs = given.outputs();
    long mostBytes = given.mostBytes();
    TraceFile file = null;
    try {
      // The runtime would add the records after a second Init to the first trace, so that is not replaced.
      file = TraceFile.claim(outputs.get(0), given.replaces() && (holder != SETTINGS || epoch == 0));
      Run started = new Run(backend, backend.keys(), file, mostBytes, given.bound());
      watchExit(started);
      given.report(reason, !isExpected);
      backend.categories().choose(given.categories());
      settings = given;
      current = outputs.get(0);
      holders.put(holder, outputs);
      epoch++;
      run = started;
      Copies.offer(backend);
      mirror();
      return true;
    } catch (IOException | SecurityException | VirtualMachineError failure) {
      Stderr.warn("tracing is off, because " + (failure instanceof SecurityException
          ? "a security manager forbids it: " : outputs.get(0) + " cannot be written: ") + failure.getMessage());
      Run.closeQuietly(file);
      Copies.withdraw();
      return false;
    }
  }

  private boolean release(int holder) {
    Set<File> due = new LinkedHashSet<>(holders.remove(holder));
    if (holders.isEmpty()) {
      due.addAll(outputsAtEnd);
    }
    boolean hasSucceeded = write(due);
    Set<File> wanted = wantedOutputs();
    if (holders.isEmpty()) {
      end();
    } else if (!wanted.contains(current)) {
      // The program may now do as it likes with that file.
      if (wanted.isEmpty()) {
        outputsAtEnd.add(settings.defaultOutput());
        settings.report(reason, false);
      }
      File next = wantedOutputs().iterator().next();
      current = run.copyTo(next, settings.replaces(), Run.Copy.CONTINUED) ? next : current;
    }
    mirror();
    return hasSucceeded;
  }

  private boolean write(Set<File> outputs) {
    boolean hasSucceeded = run.save();
    for (File output : outputs) {
      hasSucceeded &= output.equals(current) || run.copyTo(output, settings.replaces(), Run.Copy.CLOSED);
    }
    return hasSucceeded;
  }

  // While the JVM exits any record may be the last, so every output gets each.
  private void mirror() {
    for (File output : wantedOutputs()) {
      if (run.writesThrough() && !output.equals(current)) {
        run.copyTo(output, settings.replaces(), Run.Copy.MIRRORED);
      }
    }
  }

  private Set<File> wantedOutputs() {
    Set<File> outputs = new LinkedHashSet<>(outputsAtEnd);
    for (List<File> own : holders.values()) {
      outputs.addAll(own);
    }
    return outputs;
  }

  // Afterwards nothing outside the class loader refers to it.
  private void end() {
    run.close();
    run = null;
    outputsAtEnd.clear();
    Copies.withdraw();
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException | SecurityException exitingOrDenied) {
      return;
    }
  }

  private void watchExit(Run started) {
    hook = new Thread(Copies.systemGroup(), null, "extrae-exit") {
      @Override
      public void run() {
        atExit();
      }
    };
    try {
      Runtime.getRuntime().addShutdownHook(hook);
    } catch (IllegalStateException | SecurityException exitingOrDenied) {
      started.writeThrough();
    }
  }

  // Nothing of ours may reach the program's handler of uncaught exceptions.
  private void atExit() {
    try {
      synchronized (Copies.LOCK) {
        if (run != null) {
          run.writeThrough();
          run.save();
          mirror();
        }
      }
    } catch (RuntimeException | Error noMemory) {
      return;
    }
  }
}
