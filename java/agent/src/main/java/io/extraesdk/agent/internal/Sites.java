package io.extraesdk.agent.internal;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Numbers the instrumented methods. A class that is loaded again gets the same numbers, so the table stays small. */
final class Sites {
  /** Makes the sites that record. */
  interface Factory {
    Site region(String name, String file, int line);

    Site userFunction(int number, String name, String file, int line);

    Site exception(String className);
  }

  private final Factory factory;
  private final Map<String, Integer> numbers = new HashMap<>();
  private final Map<String, Site> exceptions = new ConcurrentHashMap<>();
  private volatile Site[] table = new Site[256];

  Sites(Factory factory) {
    this.factory = factory;
  }

  synchronized int add(Selection.Kind kind, String name, String file, int line) {
    String key = kind + "\0" + name + '\0' + file + '\0' + line;
    Integer known = numbers.get(key);
    if (known != null) {
      return known;
    }
    int number = numbers.size();
    Site[] sites = number < table.length ? table : Arrays.copyOf(table, 2 * number);
    sites[number] = kind == Selection.Kind.REGION
        ? factory.region(name, file, line) : factory.userFunction(number, name, file, line);
    table = sites; // publishes the entry
    numbers.put(key, number);
    return number;
  }

  Site get(int number) {
    return table[number];
  }

  Site ofException(String className) {
    Site site = exceptions.get(className);
    if (site == null) {
      site = factory.exception(className);
      exceptions.put(className, site);
    }
    return site;
  }
}
