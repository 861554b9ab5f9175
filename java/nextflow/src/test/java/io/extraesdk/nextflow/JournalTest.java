package io.extraesdk.nextflow;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalTest {
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final List<String> warnings = new ArrayList<>();
  private long wallMillis = 100_000;
  private long steadyMillis;
  private final WallClock clock = new WallClock(() -> wallMillis, () -> steadyMillis);

  private static Map<String, Object> fields(String status, String producers) {
    Map<String, Object> fields = new HashMap<>();
    fields.put("status", status);
    fields.put("producers", producers);
    return fields;
  }

  private List<String> column(String name) {
    List<List<String>> rows = Arrays.stream(bytes.toString().split("\n")).filter(line -> !line.startsWith("#"))
        .map(line -> Arrays.asList(line.split("\t"))).collect(Collectors.toList());
    return rows.stream().skip(1).map(row -> row.get(rows.get(0).indexOf(name))).collect(Collectors.toList());
  }

  @Test
  void lateReportsAddProducersButNeverReviveATask() {
    Journal journal = new Journal(bytes, "run", null, clock, warnings::add);
    journal.ended(7, fields("COMPLETED", null));
    journal.started(7, fields("RUNNING", null));
    journal.submitted(7, fields("SUBMITTED", "ab/cd"));
    assertEquals(Arrays.asList("COMPLETED", "-"), column("status"));
    assertEquals(Arrays.asList("-", "ab/cd"), column("producers"));
  }

  @Test
  void onlyAStepBackIsWrittenAndItComesBeforeTheFirstLineAfterIt() {
    Journal journal = new Journal(bytes, "run", null, clock, warnings::add);
    bytes.reset();
    for (long change : new long[] {1000, 61_000, -29_000, 900}) {
      steadyMillis += 1000;
      wallMillis += change;
      assertTrue(journal.alive());
    }
    journal.close();
    assertFalse(journal.alive());
    assertEquals("#alive\t101000\n#alive\t162000\n#step\t30000\n#alive\t133000\n#alive\t133900\n#end\t133900\n",
        bytes.toString());
  }

  @Test
  void textStaysInItsField() {
    new Journal(bytes, "run", null, clock, warnings::add).ended(1, Collections.singletonMap("tag", "a\tb\r\n\\n"));
    assertEquals(Arrays.asList("a\\tb\\r\\n\\\\n"), column("tag"));
  }

  @Test
  void concurrentTasksGetALineEach() {
    Journal journal = new Journal(bytes, "run", null, clock, warnings::add);
    IntStream.range(0, 5000).parallel().forEach(task -> journal.ended(task, fields("COMPLETED", "of " + task)));
    assertEquals(5000, column("task_id").stream().distinct().count());
    assertEquals(column("task_id").stream().map(id -> "of " + id).collect(Collectors.toList()), column("producers"));
  }

  @Test
  void aFullDiskWarnsOnceAndNothingFollowsTheCutLine() {
    OutputStream fullForAMoment = new OutputStream() {
      private int count;

      @Override
      public void write(int value) throws IOException {
        if (++count == 1000) {
          throw new IOException("No space left on device");
        }
        bytes.write(value);
      }
    };
    Journal journal = new Journal(fullForAMoment, "run", null, clock, warnings::add);
    IntStream.range(0, 100).forEach(task -> journal.ended(task, fields("COMPLETED", null)));
    journal.close();
    assertEquals(999, bytes.size());
    assertEquals(1, warnings.size());
    assertTrue(warnings.get(0).contains("No space left"));
    assertTrue(journal.hasTasks());
    assertFalse(bytes.toString().contains("#end"));
  }

  @Test
  void anEarlierJournalOfTheSameNameStays(@TempDir File directory) throws IOException {
    File stem = new File(directory, "new/run");
    assertNotEquals(Journal.createFile(stem), Journal.createFile(stem));
  }
}
