package io.extraesdk.internal.pure;

/** Sizes the tables of a run, which live in the program's heap. */
final class Memory {
  private static final int SHARES = 32;

  private Memory() {}

  /** The bytes that one table may take. */
  static int shareOfHeap(int mostBytes) {
    return (int) Math.min(mostBytes, Runtime.getRuntime().maxMemory() / SHARES);
  }
}
