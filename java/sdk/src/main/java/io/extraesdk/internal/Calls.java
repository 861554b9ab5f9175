package io.extraesdk.internal;

/** Takes a record of the calling thread, virtual or not, to the back end. These methods are safe without one. */
public final class Calls {
  public static final String NEGATIVE_NUMBER =
      "Wrapper was given a negative id or count of tasks or threads; it is ignored";

  private static final int MOST_SCALAR_EVENTS = 4;

  private Calls() {}

  public static void event(int type, long value) {
    if (Backends.isOpen()) {
      Backends.get().event(VirtualThreads.track(), Backend.NOW, 0, type, value);
    }
  }

  /** The first {@code count} pairs, of which there must be at least one. */
  public static void events(int count, int type1, long value1, int type2, long value2, int type3, long value3,
      int type4, long value4) {
    if (Backends.isOpen()) {
      Backends.get().events(VirtualThreads.track(), count, type1, value1, type2, value2, type3, value3, type4, value4);
    }
  }

  // Reading arrays through JNI costs more than recording what is in them.
  public static void events(int[] types, long[] values) {
    if (!Backends.isOpen()) {
      return;
    }
    int count = types != null && values != null && types.length == values.length ? types.length : 0;
    if (count == 0 || count > MOST_SCALAR_EVENTS) {
      Backends.get().eventArrays(VirtualThreads.track(), types, values);
      return;
    }
    int second = Math.min(1, count - 1);
    int third = Math.min(2, count - 1);
    events(count, types[0], values[0], types[second], values[second], types[third], values[third], types[count - 1],
        values[count - 1]);
  }

  public static void message(boolean isSend, int partner, int tag, long size, long id) {
    if (Backends.isOpen()) {
      Backends.get().message(VirtualThreads.track(), Backend.NOW, 0, isSend, partner, tag, size, id);
    }
  }

  /** Returns 0 while no back end is loaded. Define it again later to get its number. */
  public static int defineRegion(String category, String name, String file, int line) {
    boolean isLoaded = Backends.isLoaded();
    int number = Backends.definer().defineRegion(category, name, file, line);
    return isLoaded ? number : 0;
  }

  /** For a call with unusable arguments: warns while tracing. */
  public static void refuse(String problem) {
    Backends.definer().refuse(problem);
  }
}
