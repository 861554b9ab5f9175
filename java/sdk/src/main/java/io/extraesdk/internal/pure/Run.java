package io.extraesdk.internal.pure;

import io.extraesdk.internal.Copies;
import io.extraesdk.internal.Definitions;
import io.extraesdk.internal.Stderr;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * One trace from its start to its end, with the thread that writes it. Its monitor is the run's lock, which guards the
 * timeline and the file. No method throws: a failure ends the recording after one line, and leaves the file readable.
 */
final class Run {
  private static final long WRITE_PERIOD_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
  // With more open slices, ending them after every write would take longer than the writing.
  private static final int MOST_PASSING_ENDS = 4096;

  private final Definitions definitions;
  private final long mostBytes;
  private final Packets packets = new Packets(1);
  private final Timeline timeline;
  private final Rings rings = new Rings(this);
  private final Thread writer;
  private TraceFile file;
  private int lastSequence = 1;
  private boolean hasFailed;
  private volatile boolean isPaused;
  private volatile boolean isOver;
  private volatile boolean writesThrough;

  /** It records no more once the file has {@code mostBytes}. */
  Run(Definitions definitions, TraceFile file, long mostBytes) {
    this.definitions = definitions;
    this.file = file;
    this.mostBytes = mostBytes;
    timeline = new Timeline(definitions, packets, new Runnable() {
      @Override
      public void run() {
        write(false);
      }
    });
    writer = new Thread(Copies.systemGroup(), null, "extrae-writer") {
      @Override
      public void run() {
        keepWriting();
      }
    };
    writer.setDaemon(true);
    writer.setContextClassLoader(null);
    writer.start();
  }

  boolean isOpen() {
    return !isPaused && !isOver;
  }

  void setPaused(boolean value) {
    isPaused = value;
  }

  /** As {@link Ring#add}, on the track's ring or with 0 on the calling thread's. */
  long add(long head, long track, long time, long value, long second, long third, String text) {
    long id;
    long target = track;
    Ring ring = target == 0 ? rings.own() : null;
    if (ring != null && ring.chosenTrack() == 0) {
      id = ring.add(head, 0, time, value, second, third, text);
    } else {
      target = ring != null ? ring.chosenTrack() : target;
      id = target != 0 ? addShared(head, target, time, value, second, third, text) : 0;
    }
    if (writesThrough && mayWait()) {
      flush();
    }
    return id;
  }

  /** Sends the calling platform thread's records to that track, or back to its own row with 0. */
  void choose(long track) {
    Ring ring = rings.own();
    if (ring != null) {
      ring.choose(track);
    }
  }

  void wakeWriter() {
    LockSupport.unpark(writer);
  }

  /** The agent records the exceptions of whoever writes, who must not wait for itself. */
  boolean mayWait() {
    return !isOver && !Thread.holdsLock(this);
  }

  /** Empties the rings. */
  synchronized void drain() {
    drain(false, false);
  }

  /** Also writes the file. */
  synchronized void flush() {
    drain(true, false);
  }

  /**
   * Nothing of ours can run after the program's shutdown hooks. So from now on, each record is written before its call
   * returns.
   */
  synchronized void writeThrough() {
    writesThrough = true;
    drain(false, false);
    if (!isOver && timeline.events().openSlices() > MOST_PASSING_ENDS) {
      timeline.events().cutAll(timeline.now());
    }
  }

  boolean writesThrough() {
    return writesThrough;
  }

  /** Makes the file complete, with every label so far. Returns false if it has failed. */
  synchronized boolean save() {
    drain(true, true);
    if (!hasFailed) {
      try {
        addLateLabels();
        write(true);
      } catch (IOException | RuntimeException | VirtualMachineError failure) {
        fail(failure);
      }
    }
    return !hasFailed;
  }

  /** Copies the file as it stands. With {@code moves}, the run goes on in the copy. */
  synchronized boolean copyTo(File output, boolean replaces, boolean moves) {
    TraceFile spare = null;
    try {
      spare = TraceFile.claim(output, replaces);
      spare.copyFrom(file);
      if (moves) {
        TraceFile copy = spare;
        spare = file;
        file = copy;
      }
      spare.close();
      return true;
    } catch (IOException | SecurityException failure) {
      Stderr.warn("cannot write " + output + ": " + failure.getMessage());
      closeQuietly(spare);
      return false;
    }
  }

  /** Call {@link #save} first. */
  synchronized void close() {
    isOver = true;
    closeQuietly(file);
    wakeWriter();
  }

  private long addShared(long head, long track, long time, long value, long second, long third, String text) {
    Ring ring = rings.sharedBy(track);
    synchronized (ring) {
      return ring.add(head, track, time, value, second, third, text);
    }
  }

  private void keepWriting() {
    long due = System.nanoTime() + WRITE_PERIOD_NANOS;
    while (!isOver) {
      LockSupport.parkNanos(due - System.nanoTime());
      Thread.interrupted();
      boolean isDue = System.nanoTime() - due >= 0;
      if (isDue) {
        due = System.nanoTime() + WRITE_PERIOD_NANOS;
      }
      synchronized (this) {
        drain(isDue, isDue);
      }
    }
  }

  private void drain(boolean writes, boolean sweeps) {
    if (isOver) {
      return;
    }
    try {
      rings.drainTo(timeline, sweeps);
      if (writes) {
        timeline.release();
        write(false);
      }
    } catch (Full full) {
      isOver = true;
      Stderr.warn(file.path() + " has reached the size limit of " + (mostBytes >> 20)
          + " MiB; the program runs on, and this process records no more");
    } catch (RuntimeException | VirtualMachineError | LinkageError failure) {
      fail(failure);
    }
  }

  // The tail ends the open slices, so that a kill leaves them as long as they were known to be.
  private void write(boolean isFinal) {
    int lasting = packets.size();
    boolean isFull = !isFinal && file.size() + lasting >= mostBytes;
    if (isFull) {
      timeline.events().cutAll(timeline.now());
      lasting = packets.size();
    }
    int open = timeline.events().openSlices();
    if (isFinal || open <= MOST_PASSING_ENDS) {
      timeline.events().writeEnds(timeline.now());
    }
    try {
      if (packets.size() > 0) {
        file.append(packets, lasting);
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    if (isFull) {
      throw new Full();
    }
  }

  // The copy is made beside the file, and copied back, so that the file keeps its lock and its permissions.
  private void addLateLabels() throws IOException {
    List<TypeUse> outdated = timeline.outdatedTypes();
    if (outdated.isEmpty()) {
      return;
    }
    if (lastSequence == Packets.LAST_SEQUENCE) {
      Stderr.warn(file.path() + " has been rewritten too often, and lacks the later labels of earlier events");
      return;
    }
    LateLabels labels = new LateLabels(++lastSequence, outdated, definitions);
    File scratch = new File(file.path().getPath() + ".labels" + TraceFile.EXTENSION);
    boolean isCopied = false;
    try (TraceFile copy = TraceFile.claim(scratch, false)) {
      scratch = copy.path();
      labels.copy(file, copy, timeline.now());
      isCopied = true;
      file.copyFrom(copy);
    } catch (IOException failure) {
      if (isCopied) {
        throw failure;
      }
      Stderr.warn(file.path() + " lacks the labels that were defined after their use: " + failure.getMessage());
      return;
    } finally {
      scratch.delete();
    }
    packets.restartAt(file.size());
    for (TypeUse use : outdated) {
      timeline.replace(use, labels.rewritten(use));
    }
  }

  private void fail(Throwable failure) {
    isOver = true;
    hasFailed = true;
    Throwable cause = failure instanceof UncheckedIOException ? failure.getCause() : failure;
    Stderr.warn("cannot write " + file.path() + ": " + (cause instanceof IOException ? cause.getMessage() : cause)
        + "; the program runs on, and the trace ends here");
  }

  static void closeQuietly(TraceFile file) {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException failure) {
      Stderr.warn("cannot write " + file.path() + ": " + failure.getMessage());
    }
  }

  /** Leaves the rings unread once the size limit is reached. */
  private static final class Full extends RuntimeException {
    private static final long serialVersionUID = 1;
  }
}
