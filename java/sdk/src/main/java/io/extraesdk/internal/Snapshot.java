package io.extraesdk.internal;

import java.time.Duration;

/** Takes a snapshot to the back end. Use it only once one is loaded. */
public final class Snapshot implements Runnable {
  private static final long MOST_SECONDS = 9_000_000_000L;

  private final String output;
  private final long lastNanos;
  private boolean isWritten;

  private Snapshot(String output, long lastNanos) {
    this.output = output;
    this.lastNanos = lastNanos;
  }

  /** Waits for it, and returns whether it was written. */
  public static boolean save(String output, Duration last) {
    Snapshot snapshot = new Snapshot(output != null ? output : "", last != null ? nanosOf(last) : 0);
    if (VirtualThreads.isCurrent()) {
      snapshot.runOnPlatformThread();
    } else {
      snapshot.run();
    }
    return snapshot.isWritten;
  }

  @Override
  public void run() {
    isWritten = Backends.get().snapshot(output, lastNanos);
  }

  // It must not overflow, nor become the 0 that stands for everything.
  private static long nanosOf(Duration time) {
    return time.getSeconds() > MOST_SECONDS ? Long.MAX_VALUE : time.isNegative() ? 1 : Math.max(1, time.toNanos());
  }

  // A virtual thread would keep its carrier from the others while it waits in native code.
  private void runOnPlatformThread() {
    Thread thread;
    try {
      thread = new Thread(Copies.systemGroup(), this, "extrae-snapshot");
      thread.start();
    } catch (OutOfMemoryError | SecurityException noThread) {
      run();
      return;
    }
    boolean isInterrupted = false;
    while (thread.isAlive()) {
      try {
        thread.join();
      } catch (InterruptedException interruption) {
        isInterrupted = true;
      }
    }
    if (isInterrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
