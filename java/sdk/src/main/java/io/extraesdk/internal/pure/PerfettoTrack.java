package io.extraesdk.internal.pure;

import java.util.Arrays;

/** One of Perfetto's tracks in a {@link Row}, with the slices that are open on it. */
final class PerfettoTrack {
  /** Perfetto ignores a deeper beginning but not its end, which would cut the slices around it short. */
  static final int MOST_DEPTH = 512;

  private static final long[] NO_CALLS = {};

  private final long id;
  private final TypeUse use;
  private final boolean isCounter;
  // What each open slice will be ended by, outermost first. Slices that are only counted have no entry.
  private long[] calls = NO_CALLS;
  // In the same order. Null, or too short, while no slice there has any.
  private Annotations[] annotations;
  private int depth;
  private int tooDeep;
  private long latest;
  private boolean isListed;

  /** The use is null unless it shows the program's events. */
  PerfettoTrack(long id, TypeUse use, boolean isCounter) {
    this.id = id;
    this.use = use;
    this.isCounter = isCounter;
  }

  long id() {
    return id;
  }

  TypeUse use() {
    return use;
  }

  boolean isCounter() {
    return isCounter;
  }

  /** Whether {@link LateLabels} has rewritten it, and ended its slice. */
  boolean isRetired() {
    return use != null && use.isRetired();
  }

  int depth() {
    return isRetired() ? 0 : depth;
  }

  long latest() {
    return latest;
  }

  /** Returns the time, or that of its latest record if that is later. */
  long advanceTo(long time) {
    latest = Math.max(latest, time);
    return latest;
  }

  /** Opens a slice that is only counted. */
  void push() {
    depth++;
  }

  /** Returns false if it is too deep to be shown. */
  boolean push(long call) {
    if (depth == MOST_DEPTH) {
      tooDeep++;
      return false;
    }
    if (depth == calls.length) {
      calls = Arrays.copyOf(calls, Math.max(2, 2 * depth));
    }
    calls[depth++] = call;
    return true;
  }

  void pop() {
    depth--;
    tooDeep = 0;
    if (annotationsAt(depth) != null) {
      annotations[depth] = null;
    }
  }

  /** Those of the open slice at that level, which counts from 0. Null if it has none. */
  Annotations annotationsAt(int level) {
    return annotations != null && level >= 0 && level < annotations.length ? annotations[level] : null;
  }

  /** The same, but never null. */
  Annotations makeAnnotationsAt(int level) {
    if (annotations == null || level >= annotations.length) {
      annotations = annotations == null ? new Annotations[calls.length] : Arrays.copyOf(annotations, calls.length);
    }
    if (annotations[level] == null) {
      annotations[level] = new Annotations();
    }
    return annotations[level];
  }

  /** The level of that scope or of the innermost slice, or -1 if that is not open or not shown. */
  int levelOf(long call) {
    if (call == Records.INNERMOST) {
      return tooDeep == 0 ? depth - 1 : -1;
    }
    int inside = depthInside(call);
    return inside < 0 ? -1 : depth - 1 - inside;
  }

  /** Ends a slice that was too deep to be shown, if there is one. */
  boolean popTooDeep() {
    if (tooDeep == 0) {
      return false;
    }
    tooDeep--;
    return true;
  }

  /** How many slices are open inside the innermost of that call, or -1 if it is not open. */
  int depthInside(long call) {
    int index = depth - 1;
    while (index >= 0 && calls[index] != call) {
      index--;
    }
    return index < 0 ? -1 : depth - 1 - index;
  }

  /** Whether it is in the list of tracks that may have open slices. */
  boolean isListed() {
    return isListed;
  }

  void setListed(boolean value) {
    isListed = value;
  }
}
