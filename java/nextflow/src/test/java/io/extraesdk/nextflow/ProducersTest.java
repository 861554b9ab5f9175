package io.extraesdk.nextflow;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProducersTest {
  private static final String FIRST = "aa/" + "0123456789" + "0123456789" + "0123456789";
  private static final String SECOND = "bb" + FIRST.substring(2);

  private final Producers producers = new Producers();

  private static List<Path> paths(String... names) {
    return Stream.of(names).map(Paths::get).collect(Collectors.toList());
  }

  @Test
  void onlyFilesInTaskDirectoriesHaveAProducer() {
    producers.addWorkDirectory(Paths.get("/work/" + SECOND));
    assertEquals(FIRST, producers.of(paths("/work/" + FIRST + "/a", "/work/" + FIRST + "/deep/" + SECOND + "/b")));
    assertEquals("", producers.of(paths("/work/tmp/" + FIRST + "/a", "/data/" + FIRST + "/a", FIRST, "/", "a")));
  }

  @Test
  void aStoredDirectoryCoversItsFiles() {
    producers.addStored(paths("/store/index"), FIRST);
    producers.addStored(paths("/store/table"), SECOND);
    assertEquals(FIRST + "," + SECOND, producers.of(paths("/store/index/part", "/store/other", "/store/table")));
  }
}
