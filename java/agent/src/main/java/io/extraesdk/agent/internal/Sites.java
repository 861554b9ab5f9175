package io.extraesdk.agent.internal;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Numbers the instrumented methods. A class that is loaded again gets the same numbers, so the table stays small. */
final class Sites {
  /** Makes the sites that record. */
  interface Factory {
    Site region(Label label);

    Site userFunction(int number, Label label);

    Site exception(String className);

    /** False while none of them has anything to do. */
    boolean isStarted();
  }

  /** What the trace says about a method. */
  static final class Label {
    private final String category;
    private final String name;
    private final String file;
    private final int line;

    /** {@code category} may be null. */
    Label(String category, String name, String file, int line) {
      this.category = category;
      this.name = name;
      this.file = file;
      this.line = line;
    }

    String category() {
      return category;
    }

    String name() {
      return name;
    }

    String file() {
      return file;
    }

    int line() {
      return line;
    }
  }

  // As many as there is room for regions. A program may generate classes without end.
  static final int MOST = 250_000;
  private static final int MOST_EXCEPTIONS = 10_000;
  private static final String ANY_EXCEPTION = Throwable.class.getName();

  private final Factory factory;
  private final Map<String, Integer> numbers = new HashMap<>();
  private final Map<String, Integer> exceptions = new ConcurrentHashMap<>();
  private final Map<Integer, SpanSite> spans = new ConcurrentHashMap<>();
  private volatile Site[] table = new Site[256];
  private int count = Hook.NO_SITE + 1;

  Sites(Factory factory) {
    this.factory = factory;
  }

  /** Returns -1 if there is no room. */
  synchronized int add(Selection.Kind kind, Label label) {
    String key = kind + "\0" + label.category + '\0' + label.name + '\0' + label.file + '\0' + label.line;
    Integer number = numbers.get(key);
    if (number == null) {
      if (numbers.size() == MOST) {
        return -1;
      }
      if (kind == Selection.Kind.REGION || kind == Selection.Kind.USER_FUNCTION) {
        number = append(kind == Selection.Kind.REGION ? factory.region(label) : factory.userFunction(count, label));
      } else {
        number = spans.size();
        spans.put(number, new SpanSite(label, kind == Selection.Kind.FUTURE));
      }
      numbers.put(key, number);
    }
    return number;
  }

  boolean isStarted() {
    return factory.isStarted();
  }

  /** Null for {@link Hook#NO_SITE}. */
  Site get(int number) {
    return table[number];
  }

  SpanSite getSpan(int number) {
    return spans.get(number);
  }

  int ofException(String className) {
    Integer number = exceptions.get(className);
    if (number == null) {
      if (exceptions.size() >= MOST_EXCEPTIONS && !className.equals(ANY_EXCEPTION)) {
        return ofException(ANY_EXCEPTION);
      }
      number = append(factory.exception(className));
      exceptions.put(className, number);
    }
    return number;
  }

  private synchronized int append(Site site) {
    Site[] sites = count < table.length ? table : Arrays.copyOf(table, 2 * count);
    sites[count] = site;
    table = sites; // publishes the entry
    return count++;
  }
}
