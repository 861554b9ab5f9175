package io.extraesdk.internal;

/**
 * What a program says about its records: the part of a {@link Backend} that also works before one is loaded. Each
 * definition lasts as long as the process, and repeating it changes nothing. Any text may be null.
 */
public interface Definer {
  /** Returns its number, which means something only to this object. A null or empty category is none. */
  int defineRegion(String category, String name, String file, int line);

  /** The category is neither null nor empty. */
  void enable(String category, boolean isEnabled);

  int defineType(String name);

  /** The type gets that number, or the next if one with another full name has it. */
  int defineTypeAs(int number, String fullName, String name);

  int defineCounter(String name, String unit);

  /** Names a type and its values. Both arrays may be null. */
  void labelType(int type, String name, long[] values, String[] labels);

  /** The same, for the first {@code count} entries of the arrays. */
  void labelTypeUpTo(int type, String name, long count, long[] values, String[] labels);

  void defineValue(int type, long value, String label);

  long defineTrack(String name);

  void defineFunction(long address, String name, String file, int line);

  void setTask(int id);

  int task();

  void setTaskCount(int count);

  int taskCount();

  /** The calling thread's row. */
  void setRow(int row);

  int row();

  void setOptions(int options);

  /** For a call with unusable arguments: warns while tracing. */
  void refuse(String problem);
}
