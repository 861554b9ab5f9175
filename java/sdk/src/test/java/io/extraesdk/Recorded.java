package io.extraesdk;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.function.Executable;

/** What a piece of code recorded, read back from Paraver's three files. */
final class Recorded {
  private final List<String> events = new ArrayList<>();
  private final List<Long> times = new ArrayList<>();
  private final List<String> arrows = new ArrayList<>();
  private final Map<String, String> names = new HashMap<>();
  private final List<String> rows;

  private Recorded(Path directory) throws IOException {
    List<String> rowFile = Files.readAllLines(directory.resolve("out.row"));
    int heading = 0;
    while (!rowFile.get(heading).startsWith("LEVEL THREAD")) {
      heading++;
    }
    rows = rowFile.subList(heading, rowFile.size());
    readNames(directory.resolve("out.pcf"));
    for (String line : Files.readAllLines(directory.resolve("out.prv"))) {
      readRecord(line.split(":"));
    }
  }

  static Recorded by(Path directory, Executable code) throws Throwable {
    Tracer tracer = Tracer.start(new Options().directory(directory.toString()).output(directory + "/out.prv"));
    try {
      code.execute();
    } finally {
      assertTrue(tracer.stop());
    }
    return new Recorded(directory);
  }

  /** As "row: type=value", by their names where they have any, and without the tracer's own. */
  List<String> events() {
    return events;
  }

  /** Of each of the events, in nanoseconds. */
  List<Long> times() {
    return times;
  }

  /** As "row>row size tag". */
  List<String> arrows() {
    return arrows;
  }

  private void readNames(Path file) throws IOException {
    String block = "";
    String type = "";
    for (String line : Files.readAllLines(file)) {
      if (line.matches("[A-Z_]+|")) {
        block = line;
      } else if (block.equals("EVENT_TYPE") && !line.startsWith("PRECISION")) {
        String[] words = line.split("\\s+", 3);
        type = words[1];
        names.put(type, words[2]);
      } else if (block.equals("VALUES")) {
        String[] words = line.split("\\s+", 2);
        names.put(type + "=" + words[0], words[1]);
      }
    }
  }

  private void readRecord(String[] fields) {
    if (fields[0].equals("3")) {
      arrows.add(row(fields[4]) + ">" + row(fields[10]) + " " + fields[13] + " " + fields[14]);
    }
    for (int index = 6; fields[0].equals("2") && index < fields.length; index += 2) {
      String type = fields[index];
      String value = fields[index + 1];
      if (!type.matches("4\\d{7}")) {
        events.add(row(fields[4]) + ": " + names.getOrDefault(type, type) + "="
            + names.getOrDefault(type + "=" + value, value));
        times.add(Long.parseLong(fields[5]));
      }
    }
  }

  private String row(String number) {
    return rows.get(Integer.parseInt(number));
  }
}
