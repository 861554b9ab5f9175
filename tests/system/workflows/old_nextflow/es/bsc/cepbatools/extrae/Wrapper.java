package es.bsc.cepbatools.extrae;

/** Stands for the copy that old Nextflow bundles, whose defineEventType takes a count. */
public final class Wrapper {
  static {
    System.loadLibrary("javaseqtrace");
  }

  private Wrapper() {}

  public static native void Event(int type, long value);

  public static native void defineEventType(int type, String name, long count, long[] values, String[] labels);

  public static native void resumeVirtualThread(long id);

  public static native void suspendVirtualThread();
}
