package io.extraesdk.agent.internal;

/** Something whose calls begin and end on one thread. */
abstract class Site {
  static final int ENTRY_BITS = 4;

  // Threads may race to set it, since a late reader only takes the slower way.
  private boolean isLinked;

  /** Returns 0 if there is nothing to leave, and otherwise a number of {@link #ENTRY_BITS} for {@link #leave}. */
  abstract int enter();

  abstract void leave(int entry);

  /** Whether it records without running any of the program's code, or making an exception. */
  final boolean isLinked() {
    return isLinked;
  }

  final void setLinked() {
    isLinked = true;
  }
}
