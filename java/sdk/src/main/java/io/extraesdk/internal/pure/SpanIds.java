package io.extraesdk.internal.pure;

/** A span is a track with one call. Its id has a prefix, its region and its number, as in the runtime. */
final class SpanIds {
  private static final long PREFIX = 0xE5;
  private static final int REGION_BITS = 18;
  private static final int NUMBER_BITS = 38;

  private SpanIds() {}

  static long of(int region, long number) {
    return (PREFIX << REGION_BITS | region) << NUMBER_BITS | number(number);
  }

  static boolean isSpan(long track) {
    return track >>> REGION_BITS + NUMBER_BITS == PREFIX;
  }

  static int region(long span) {
    return (int) (span >>> NUMBER_BITS) & (1 << REGION_BITS) - 1;
  }

  static long number(long span) {
    return span & (1L << NUMBER_BITS) - 1;
  }
}
