package io.extraesdk.bench;

/** The benchmarks' unit. The property {@code counter.probe} names its library. */
final class CpuCounter {
  static {
    System.load(System.getProperty("counter.probe"));
  }

  private CpuCounter() {}

  static native long read(int times);
}
