package io.extraesdk.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CLibraryTest {
  private static final File NO_PROC = new File("/nowhere/maps");

  @TempDir
  private Path directory;

  @ParameterizedTest
  @CsvSource({"/lib/ld-musl-aarch64.so.1, true", "/usr/lib/x86_64-linux-musl/libc.so, true",
      "/lib/ld-musl-x86_64.so.1 (deleted), true", "/usr/lib64/libc-2.17.so, false",
      "/opt/ld-musl-tools/libc.so.6, false"})
  void theMappedLibraryDecides(String library, boolean isMusl) throws IOException {
    String maps = "00-01 r-xp 0 08:01 7 /opt/musl/bin/java\n02-03 r-xp 0 08:01 8 " + library + "\n";
    assertEquals(isMusl, CLibrary.isMusl(write("maps", maps), ""));
  }

  @ParameterizedTest
  @CsvSource({"libc.musl-x86_64.so.1, true", "libc.so, true", "libc.so.6, false"})
  void withoutProcTheJdksOwnLibraryDecides(String needed, boolean isMusl) throws IOException {
    write("libjava.so", "\177ELF\0libjvm.so\0" + needed + "\0");
    assertEquals(isMusl, CLibrary.isMusl(NO_PROC, "/nowhere" + File.pathSeparator + directory));
  }

  @Test
  void bothWaysAgreeOnThisJvm() {
    assertEquals(CLibrary.isMusl(), CLibrary.isMusl(NO_PROC, System.getProperty("sun.boot.library.path")));
    assertFalse(CLibrary.isMusl(NO_PROC, ""));
  }

  private File write(String name, String content) throws IOException {
    return Files.write(directory.resolve(name), content.getBytes(StandardCharsets.ISO_8859_1)).toFile();
  }
}
