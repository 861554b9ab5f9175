package es.bsc.cepbatools.extrae;

/** Stands for a program's own copy of the class, which loads the library that the first argument names. */
public final class Wrapper {
  private Wrapper() {}

  public static native void Event(int type, long value);

  public static native void SetThreadID(int id);

  public static native void defineEventType(int type, String name, long[] values, String[] labels);

  public static native void defineEventType(int type, String name, long count, long[] values, String[] labels);

  public static void main(String[] arguments) {
    System.loadLibrary(arguments[0]);
    defineEventType(1000, "Newer", new long[] {1}, new String[] {"one"});
    defineEventType(1001, "Older", 1, new long[] {2}, new String[] {"two"});
    SetThreadID(1);
    Event(1000, 1);
  }
}
