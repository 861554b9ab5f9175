package io.extraesdk.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps definitions in Java: until a back end is loaded, and for the one that has no runtime. Types and tracks get the
 * numbers that the runtime would give them, so a program may keep those. It remembers no more than fits its part of the
 * heap, however many names a program makes up.
 */
public class Definitions implements Definer {
  private static final int MOST_REGIONS = 250_000;
  // A Track gives its name again to each recording, so later ones need no place here.
  private static final int MOST_TRACKS = 4096;
  private static final int BYTES_OF_AN_ENTRY = 160;
  private static final int FIRST_NAMED_TYPE = 1_000_000_000;
  private static final int NAMED_TYPE_COUNT = 1_000_000_000;
  private static final int EVENT_TYPE_SEED = 0;
  private static final int COUNTER_SEED = 1;

  private final Map<Code, Integer> regionNumbers = new ConcurrentHashMap<>();
  private final List<Code> regions = new ArrayList<>();
  private final Map<String, Boolean> switches = new LinkedHashMap<>();
  private final Map<Integer, Type> types = new LinkedHashMap<>();
  private final Map<Long, String> tracks = new LinkedHashMap<>();
  private final Map<Long, Code> functions = new LinkedHashMap<>();
  private final ThreadLocal<Integer> rows = new ThreadLocal<>();
  private final Room forCode = new Room(8);
  private final Room forLabels = new Room(32);
  private Integer task;
  private Integer taskCount;
  private Integer options;
  // It gets the calls of threads that were on their way here while it was being loaded.
  private Definer successor;

  /** A part of the heap. */
  private static final class Room {
    private long bytes;

    Room(int parts) {
      bytes = Runtime.getRuntime().maxMemory() / parts;
    }

    /** False from the first entry on that does not fit. */
    boolean take(int characters) {
      bytes -= BYTES_OF_AN_ENTRY + 2L * characters;
      return !isFull();
    }

    boolean isFull() {
      return bytes < 0;
    }
  }

  /** A region or a function. */
  public static final class Code {
    private final String category;
    private final String name;
    private final String file;
    private final int line;

    Code(String category, String name, String file, int line) {
      this.category = category != null ? category : "";
      this.name = name;
      this.file = file != null ? file : "";
      this.line = line;
    }

    public String name() {
      return name;
    }

    public String file() {
      return file;
    }

    public int line() {
      return line;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Code && name.equals(((Code) other).name) && file.equals(((Code) other).file)
          && line == ((Code) other).line && category.equals(((Code) other).category);
    }

    @Override
    public int hashCode() {
      return ((category.hashCode() * 31 + name.hashCode()) * 31 + file.hashCode()) * 31 + line;
    }
  }

  /** What is known of an event type. Any thread may read it while more is defined. */
  public static final class Type {
    private final Map<Long, String> labels = new ConcurrentHashMap<>();
    private volatile String name = "";
    private volatile String unit = "";
    private volatile boolean hasSlices;
    // What its number follows from. The text is null if the program chose the number.
    private String hashedText;
    private int seed;

    /** Empty if it has none. */
    public String name() {
      return name;
    }

    public String unit() {
      return unit;
    }

    /** Whether a value other than 0 has a label. Otherwise the type is shown as a counter. */
    public boolean hasSlices() {
      return hasSlices;
    }

    /** Null if it has none. */
    public String label(long value) {
      return labels.get(value);
    }

    public int labelCount() {
      return labels.size();
    }
  }

  @Override
  public int defineRegion(String category, String name, String file, int line) {
    Code code = new Code(category, orEmpty(name, "a region was given null for its name"), file, line);
    Integer known = regionNumbers.get(code);
    return known != null ? known : addRegion(code);
  }

  @Override
  public synchronized void enable(String category, boolean isEnabled) {
    if (successor != null) {
      successor.enable(category, isEnabled);
    } else if (switches.size() < Category.MOST || switches.containsKey(category)) {
      switches.put(category, isEnabled);
    }
  }

  @Override
  public synchronized int defineType(String name) {
    return successor != null ? successor.defineType(name) : defineByName(name, EVENT_TYPE_SEED, "");
  }

  @Override
  public synchronized int defineTypeAs(int number, String fullName, String name) {
    return successor != null ? successor.defineTypeAs(number, fullName, name)
        : claim(number, fullName, number, name, "");
  }

  @Override
  public synchronized int defineCounter(String name, String unit) {
    return successor != null ? successor.defineCounter(name, unit)
        : defineByName(name, COUNTER_SEED, unit != null ? unit : "");
  }

  @Override
  public void labelType(int type, String name, long[] values, String[] labels) {
    int count = values != null ? values.length : 0;
    boolean fits = count == (labels != null ? labels.length : 0);
    if (!fits) {
      refuse("Wrapper.defineEventType needs as many labels as values; otherwise only the type is named");
    }
    labelTypeUpTo(type, name, fits ? count : 0, values, labels);
  }

  @Override
  public synchronized void labelTypeUpTo(int type, String name, long count, long[] values, String[] labels) {
    if (successor != null) {
      successor.labelTypeUpTo(type, name, count, values, labels);
      return;
    }
    long usable = values == null || labels == null ? 0 : Math.min(count, Math.min(values.length, labels.length));
    if (count < 0 || usable != count) {
      refuse("Wrapper.defineEventType was given a count that its arrays do not have; the labels that are there are"
          + " used");
    }
    if (name == null || usable > 0 && Arrays.asList(labels).subList(0, (int) usable).contains(null)) {
      refuse("an event type was defined with a null name, label or array; those stay unlabelled");
    }
    Type known = type(type);
    if (name != null && known.name.isEmpty()) {
      known.name = name;
    }
    for (int index = 0; index < usable; index++) {
      label(known, values[index], labels[index]);
    }
  }

  @Override
  public synchronized void defineValue(int type, long value, String label) {
    if (successor != null) {
      successor.defineValue(type, value, label);
    } else {
      label(type(type), value, orEmpty(label, "a value was given null for its label"));
    }
  }

  @Override
  public synchronized long defineTrack(String name) {
    if (successor != null) {
      return successor.defineTrack(name);
    }
    String text = orEmpty(name, "a track was given null for its name");
    long track = Xxh3.hash(text, 0) >>> 1 | 1;
    if (tracks.size() < MOST_TRACKS) {
      tracks.put(track, text);
    }
    return track;
  }

  @Override
  public synchronized void defineFunction(long address, String name, String file, int line) {
    if (successor != null) {
      successor.defineFunction(address, name, file, line);
    } else {
      String problem = "a function address was registered with a null name or file; it has none";
      Code code = new Code(null, orEmpty(name, problem), orEmpty(file, problem), line);
      if (!functions.containsKey(address) && take(forCode, code.name.length() + code.file.length())) {
        functions.put(address, code);
      }
    }
  }

  @Override
  public synchronized void setTask(int id) {
    if (successor != null) {
      successor.setTask(id);
    } else if (isUsable(id)) {
      task = id;
    }
  }

  @Override
  public synchronized int task() {
    return task != null ? task : 0;
  }

  @Override
  public synchronized void setTaskCount(int count) {
    if (successor != null) {
      successor.setTaskCount(count);
    } else if (isUsable(count)) {
      taskCount = count;
    }
  }

  @Override
  public synchronized int taskCount() {
    return taskCount != null ? Math.max(1, taskCount) : 1;
  }

  @Override
  public void setRow(int row) {
    if (isUsable(row)) {
      rows.set(row);
    }
  }

  @Override
  public int row() {
    Integer row = rows.get();
    return row != null ? row : 0;
  }

  @Override
  public synchronized void setOptions(int mask) {
    if (successor != null) {
      successor.setOptions(mask);
    } else {
      options = mask;
    }
  }

  /** Nothing is said while tracing is off. */
  @Override
  public void refuse(String problem) {}

  public final synchronized Code region(int number) {
    boolean isKnown = number >= 1 && number <= regions.size();
    return isKnown ? regions.get(number - 1) : new Code(null, "(too many regions)", null, 0);
  }

  /** What {@link #enable} was last told about the category, or null. */
  public final synchronized Boolean switchOf(String category) {
    return switches.get(category);
  }

  public final synchronized Type type(int number) {
    Type type = types.get(number);
    if (type == null) {
      type = new Type();
      if (take(forLabels, BYTES_OF_AN_ENTRY)) {
        types.put(number, type);
      }
    }
    return type;
  }

  /** Null for a track that was not among the first to be defined by name. */
  public final synchronized String trackName(long track) {
    return tracks.get(track);
  }

  /** Null for an address that was not registered. */
  public final synchronized Code function(long address) {
    return functions.get(address);
  }

  /** Repeats every definition to a back end, and forgets it here. Of the rows, only the calling thread's is known. */
  final synchronized void handOver(Definer backend) {
    for (Code region : regions) {
      backend.defineRegion(region.category, region.name, region.file, region.line);
    }
    for (Map.Entry<String, Boolean> category : switches.entrySet()) {
      backend.enable(category.getKey(), category.getValue());
    }
    for (Map.Entry<Integer, Type> type : types.entrySet()) {
      handOver(backend, type.getKey(), type.getValue());
    }
    for (String track : tracks.values()) {
      backend.defineTrack(track);
    }
    for (Map.Entry<Long, Code> function : functions.entrySet()) {
      Code code = function.getValue();
      backend.defineFunction(function.getKey(), code.name, code.file, code.line);
    }
    if (task != null) {
      backend.setTask(task);
    }
    if (taskCount != null) {
      backend.setTaskCount(taskCount);
    }
    if (rows.get() != null) {
      backend.setRow(rows.get());
    }
    if (options != null) {
      backend.setOptions(options);
    }
    if (forLabels.isFull()) {
      backend.refuse("too many labels for this heap were defined before tracing started, so later ones are left out");
    }
    successor = backend;
    regionNumbers.clear();
    regions.clear();
    switches.clear();
    types.clear();
    tracks.clear();
    functions.clear();
  }

  private static void handOver(Definer backend, int number, Type type) {
    int given = number;
    if (type.hashedText == null) {
      if (!type.name.isEmpty()) {
        backend.labelType(number, type.name, null, null);
      }
    } else if (type.seed == EVENT_TYPE_SEED) {
      given = backend.defineType(type.name);
    } else if (type.seed == COUNTER_SEED) {
      given = backend.defineCounter(type.name, type.unit);
    } else {
      given = backend.defineTypeAs(type.seed, type.hashedText, type.name);
    }
    if (given != number) {
      Stderr.warn("\"" + type.name + "\" was defined before tracing started, and other code has given its number "
          + number + " to another type or unit; the trace shows them as one");
    }
    for (Map.Entry<Long, String> label : type.labels.entrySet()) {
      backend.defineValue(number, label.getKey(), label.getValue());
    }
  }

  private synchronized int addRegion(Code code) {
    if (successor != null) {
      return successor.defineRegion(code.category, code.name, code.file, code.line);
    }
    if (regionNumbers.containsKey(code)) {
      return regionNumbers.get(code);
    }
    if (regions.size() == MOST_REGIONS) {
      refuse("there is room for 250000 regions; later ones share one name. Put what varies in an attribute");
    } else if (take(forCode, code.name.length() + code.file.length())) {
      regions.add(code);
      regionNumbers.put(code, regions.size());
      return regions.size();
    }
    return MOST_REGIONS + 1;
  }

  private int defineByName(String name, int seed, String unit) {
    String text = orEmpty(name, "an event type or counter was given null for its name");
    long hash = Xxh3.hash(text, seed);
    // Java 8's remainderUnsigned would go through BigInteger.
    int offset = (int) (((hash >>> 1) % NAMED_TYPE_COUNT * 2 + (hash & 1)) % NAMED_TYPE_COUNT);
    return claim(FIRST_NAMED_TYPE + offset, text, seed, text, unit);
  }

  // The runtime's rule, in shared/format/named_types.h. A counter without a unit is the first counter of its name.
  private int claim(int preferred, String hashedText, int seed, String name, String unit) {
    for (int offset = preferred - FIRST_NAMED_TYPE;; offset++) {
      int number = FIRST_NAMED_TYPE + offset % NAMED_TYPE_COUNT;
      Type type = type(number);
      if (type.hashedText == null) {
        type.hashedText = hashedText;
        type.seed = seed;
        type.name = name;
      }
      if (type.hashedText.equals(hashedText) && type.seed == seed) {
        if (type.unit.isEmpty()) {
          type.unit = unit;
        }
        if (unit.isEmpty() || type.unit.equals(unit)) {
          return number;
        }
      }
    }
  }

  private void label(Type type, long value, String label) {
    if (label != null) {
      if (!type.labels.containsKey(value) && take(forLabels, label.length())) {
        type.labels.put(value, label);
      }
      type.hasSlices |= value != 0;
    }
  }

  private boolean take(Room room, int characters) {
    if (!room.take(characters)) {
      refuse("there are too many names and labels for this heap, so later ones are left out."
          + " Put what varies in an attribute");
    }
    return !room.isFull();
  }

  private boolean isUsable(int number) {
    if (number < 0) {
      refuse(Calls.NEGATIVE_NUMBER);
    }
    return number >= 0;
  }

  private String orEmpty(String text, String problem) {
    if (text == null) {
      refuse(problem);
    }
    return text != null ? text : "";
  }
}
