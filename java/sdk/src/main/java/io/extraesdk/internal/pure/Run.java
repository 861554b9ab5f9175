package io.extraesdk.internal.pure;

import io.extraesdk.internal.Copies;
import io.extraesdk.internal.Definitions;
import io.extraesdk.internal.Stderr;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * One trace from its start to its end, with the thread that writes it. Its monitor is the run's lock, which guards the
 * timeline and the file. No method throws: a failure ends the recording after one line, and leaves the file readable.
 * A full heap only interrupts it: the records stay in their rings, and those that find no room are dropped.
 */
final class Run {
  private static final long WRITE_PERIOD_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
  // With more open slices, ending them after every write would take longer than the writing.
  private static final int MOST_PASSING_ENDS = 4096;
  // The same for a write after each record, where the ends of idle tracks are written only once.
  private static final int MOST_ENDS_AT_EXIT = 16;
  private static final long IDLE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

  /** What becomes of a copy of the file: it is finished, it takes the file's place, or it gets each later write. */
  enum Copy { CLOSED, CONTINUED, MIRRORED }

  private final Definitions definitions;
  private final long mostBytes;
  private final Bound bound;
  private final Packets packets = new Packets(1, 0);
  private final Timeline timeline;
  private final Rings rings = new Rings(this);
  private final Thread writer;
  private final Map<File, TraceFile> mirrors = new HashMap<>();
  private TraceFile file;
  private int lastSequence = 1;
  private boolean hasFailed;
  private volatile boolean isPaused;
  private volatile boolean isOver;
  private volatile boolean writesThrough;
  private volatile boolean isShortOfMemory;
  private volatile boolean mayHaveLost;

  /** It records no more once the file has {@code mostBytes}. */
  Run(Definitions definitions, Keys keys, TraceFile file, long mostBytes, Bound bound) {
    this.definitions = definitions;
    this.file = file;
    this.mostBytes = mostBytes;
    this.bound = bound;
    timeline = new Timeline(definitions, keys, packets, new Runnable() {
      @Override
      public void run() {
        write(false);
        keepWithinBound(false);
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
  long add(long head, long track, long time, long value, long second, long third, CharSequence text) {
    Ring ring = track == 0 ? rings.own() : null;
    long target = ring != null ? ring.chosenTrack() : track;
    long id = 0;
    if (target != 0) {
      ring = rings.sharedBy(target);
      synchronized (ring) {
        id = ring.add(head, target, time, value, second, third, text);
      }
    } else if (ring != null) {
      id = ring.add(head, 0, time, value, second, third, text);
    }
    if (id == 0 && !Thread.holdsLock(this)) {
      mayHaveLost = true;
    } else if (writesThrough && isWritable()) {
      drain(ring, true, false);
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

  /** The agent may record what whoever writes does, who must not wait for itself. */
  boolean isWritable() {
    return !isOver && !Thread.holdsLock(this);
  }

  /** A thread that waited for a writer without memory might never free any. */
  boolean mayWait() {
    return isWritable() && !isShortOfMemory;
  }

  /** Empties the rings. */
  void drain() {
    drain(null, false, false);
  }

  /** Also writes the file. */
  void flush() {
    drain(null, true, false);
  }

  /**
   * Nothing of ours can run after the program's shutdown hooks. So from now on, each record is written before its call
   * returns.
   */
  void writeThrough() {
    writesThrough = true;
  }

  boolean writesThrough() {
    return writesThrough;
  }

  /** Makes the file complete, with every label so far. Returns false if it has failed. */
  synchronized boolean save() {
    drain(null, true, true);
    try {
      if (!hasFailed && !isShortOfMemory) {
        addLateLabels();
        write(true);
        keepWithinBound(true);
      }
    } catch (IOException | RuntimeException | Error failure) {
      fail(failure);
    }
    return !hasFailed && !isShortOfMemory;
  }

  /** Writes what was recorded in that time, or with 0 all that is kept. */
  boolean snapshot(File output, long lastNanos) {
    return snapshotFrom(output, lastNanos != 0 ? timeline.now() - lastNanos : 0);
  }

  private synchronized boolean snapshotFrom(File output, long time) {
    if (output.equals(file.path()) || mirrors.containsKey(output) || !save() || isOver) {
      Stderr.warn("cannot write the snapshot " + output + ": it is the trace itself, or that cannot go on");
      return false;
    }
    long startOfNames;
    try {
      startOfNames = prepareCut();
    } catch (RuntimeException | Error failure) {
      fail(failure);
      return false;
    }
    try (TraceFile copy = TraceFile.claim(output, true)) {
      long first = time > 0 ? Cut.placeOf(file, time, timeline.now()) : 0;
      copy(new Cut(file, Math.min(first, startOfNames), null), copy);
      return true;
    } catch (IOException | SecurityException | OutOfMemoryError failure) {
      Stderr.warn("cannot write the snapshot " + output + ": " + failure.getMessage());
      return false;
    }
  }

  /** Copies the file as it stands. */
  synchronized boolean copyTo(File output, boolean replaces, Copy kind) {
    TraceFile spare = mirrors.remove(output);
    try {
      if (spare == null) {
        spare = TraceFile.claim(output, replaces);
        spare.copyFrom(file, 0, Long.MAX_VALUE);
      }
      if (kind == Copy.MIRRORED) {
        mirrors.put(output, spare);
        return true;
      }
      if (kind == Copy.CONTINUED) {
        TraceFile copy = spare;
        spare = file;
        file = copy;
      }
      spare.close();
      return true;
    } catch (IOException | SecurityException | OutOfMemoryError failure) {
      closeQuietly(spare);
      Stderr.warn("cannot write " + output + ": " + failure.getMessage());
      return false;
    }
  }

  /** Call {@link #save} first. */
  synchronized void close() {
    isOver = true;
    closeQuietly(file);
    wakeWriter();
  }

  // Nothing of ours may reach the program's handler of uncaught exceptions. Even linking a first call needs memory.
  private void keepWriting() {
    for (long due = System.nanoTime() + WRITE_PERIOD_NANOS; !isOver;) {
      try {
        LockSupport.parkNanos(due - System.nanoTime());
        Thread.interrupted();
        boolean isDue = System.nanoTime() - due >= 0;
        if (isDue) {
          due = System.nanoTime() + WRITE_PERIOD_NANOS;
        }
        if (isDue || !isShortOfMemory) {
          drain(null, isDue, isDue);
        }
      } catch (RuntimeException | Error noMemory) {
        isShortOfMemory = true;
      }
    }
  }

  // Of one ring, or with null of all.
  private synchronized void drain(Ring only, boolean writes, boolean sweeps) {
    if (isOver) {
      return;
    }
    try {
      if (only != null) {
        only.drainTo(timeline);
      } else {
        rings.drainTo(timeline, sweeps);
      }
      if (writes) {
        timeline.release();
        write(false);
        keepWithinBound(false);
      }
      isShortOfMemory = false;
      if (mayHaveLost) {
        Stderr.warn("the heap was full for a while, and the trace may lack records of that time");
      }
    } catch (RuntimeException | Error failure) {
      fail(failure);
    }
  }

  // The tail ends the open slices, so that a kill leaves them as long as they were known to be.
  private void write(boolean isFinal) {
    Events events = timeline.events();
    long now = timeline.now();
    boolean isFull = !isFinal && packets.offset() >= mostBytes;
    if (isFull) {
      events.cutAll(now);
    } else if (writesThrough && !isFinal && events.openSlices() > MOST_ENDS_AT_EXIT) {
      events.settle(now, now - IDLE_NANOS);
    }
    int lasting = packets.size();
    long start = file.size();
    try {
      for (long[] ends : events.staleEnds()) {
        Packets padding = new Packets(1, ends[0]);
        padding.padTo(ends[1]);
        file.write(ends[0], padding.bytes(), padding.size());
        mirror(ends[0], ends[1]);
      }
      events.staleEnds().clear();
      if (events.openSlices() <= MOST_PASSING_ENDS || isFinal || writesThrough) {
        events.writeEnds(now, Collections.<TypeUse>emptyList());
      }
      if (packets.size() > 0) {
        file.append(packets, lasting);
        mirror(start, Long.MAX_VALUE);
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    } finally {
      packets.takeBack(lasting);
    }
    if (isFull) {
      throw new Full();
    }
  }

  private void mirror(long start, long end) {
    for (File output : new ArrayList<>(mirrors.keySet())) {
      try {
        mirrors.get(output).copyFrom(file, start, end);
      } catch (IOException failure) {
        closeQuietly(mirrors.remove(output));
        Stderr.warn("cannot write " + output + ": " + failure.getMessage());
      }
    }
  }

  // A whole trace is made beside the file and renamed, so that neither a kill nor a full disk can harm what is there.
  private void addLateLabels() throws IOException {
    List<TypeUse> outdated = timeline.outdatedTypes();
    if (outdated.isEmpty() || !file.path().isFile()) {
      return;
    }
    if (lastSequence == Packets.LAST_SEQUENCE) {
      Stderr.warn(file.path() + " has been rewritten too often, and lacks the later labels of earlier events");
      return;
    }
    timeline.events().unsettleAll();
    write(true);
    LateLabels labels = new LateLabels(++lastSequence, outdated, definitions);
    File scratch = scratchFile();
    try (TraceFile copy = TraceFile.claim(scratch, true)) {
      scratch = copy.path();
      labels.copy(file, copy, timeline.now());
      packets.restartAt(copy.size());
      timeline.events().writeEnds(timeline.now(), outdated);
      copy.append(packets, 0);
      file.replaceWith(copy);
    } catch (IOException | RuntimeException | OutOfMemoryError failure) {
      scratch.delete();
      Stderr.warn(file.path() + " lacks the labels that were defined after their use: " + failure.getMessage());
      return;
    } finally {
      packets.restartAt(file.size());
    }
    for (TypeUse use : outdated) {
      timeline.replace(use, labels.rewritten(use));
    }
    mirrorAnew();
  }

  // The same way, the newest part takes the file's place.
  private void keepWithinBound(boolean isSaved) {
    if (isOver || !bound.isDue(file, isSaved) || !file.path().isFile()) {
      return;
    }
    long startOfNames = prepareCut();
    try {
      Cut cut = bound.chooseCut(file, startOfNames, timeline);
      File scratch = scratchFile();
      try (TraceFile copy = TraceFile.claim(scratch, true)) {
        scratch = copy.path();
        copy(cut, copy);
        file.replaceWith(copy);
        timeline.follow(cut);
      } finally {
        packets.restartAt(file.size());
        scratch.delete();
      }
      mirrorAnew();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  // Returns where the file has the names that later packets need. A cut must not come after that.
  private long prepareCut() {
    timeline.events().unsettleAll();
    long startOfNames = packets.offset();
    timeline.clearNames();
    write(true);
    return startOfNames;
  }

  private void copy(Cut cut, TraceFile to) throws IOException {
    cut.copyTo(to);
    try {
      packets.restartAt(to.size());
      timeline.events().writeEnds(timeline.now(), Collections.<TypeUse>emptyList());
      to.append(packets, 0);
    } finally {
      packets.restartAt(file.size());
    }
  }

  private File scratchFile() throws IOException {
    return new File(file.path().getCanonicalPath() + ".new" + TraceFile.EXTENSION);
  }

  private void mirrorAnew() throws IOException {
    for (TraceFile mirror : mirrors.values()) {
      mirror.clear();
    }
    mirror(0, Long.MAX_VALUE);
  }

  // It throws nothing, and needs no memory unless the trace ends.
  private void fail(Throwable failure) {
    packets.takeBack(Integer.MAX_VALUE);
    if (failure instanceof OutOfMemoryError || failure instanceof StackOverflowError) {
      isShortOfMemory = true;
      mayHaveLost = true;
      return;
    }
    isOver = true;
    hasFailed = !(failure instanceof Full);
    Throwable cause = failure instanceof UncheckedIOException ? failure.getCause() : failure;
    try {
      Object reason = cause instanceof IOException ? cause.getMessage() : cause;
      Stderr.warn(hasFailed
          ? "cannot write " + file.path() + ": " + reason + "; the program runs on, and the trace ends here"
          : file.path() + " has reached the size limit of " + (mostBytes >> 20)
          + " MiB; the program runs on, and this process records no more");
    } catch (VirtualMachineError noRoom) {
      return;
    }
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
