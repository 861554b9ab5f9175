package io.extraesdk.agent.internal;

/** Something whose calls are recorded. */
interface Site {
  /** Returns whether it was recorded, and so needs a {@link #leave}. */
  boolean enter();

  void leave();
}
