package io.extraesdk.agent.internal;

/**
 * Tells the agent's work on a thread from the program's. The agent may itself make an exception, or call the program's
 * security manager, and neither is traced.
 */
final class OwnWork {
  private static final ThreadLocal<OwnWork> OF_THREAD = new ThreadLocal<>();

  private boolean isRunning;

  private OwnWork() {}

  /** Null if the thread is at the agent's work already. */
  static OwnWork begin() {
    OwnWork work = OF_THREAD.get();
    if (work == null) {
      work = new OwnWork();
      OF_THREAD.set(work);
    }
    if (work.isRunning) {
      return null;
    }
    work.isRunning = true;
    return work;
  }

  /** Takes what {@link #begin} returned. */
  static void end(OwnWork work) {
    if (work != null) {
      work.isRunning = false;
    }
  }
}
