package io.extraesdk.nextflow;

import io.extraesdk.internal.Command;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Turns a journal into traces, with the command inside the SDK's jar. No native code enters Nextflow's JVM. */
final class Conversion {
  private Conversion() {}

  /** Returns whether every output was written. If not, it has said how to try again. */
  static boolean run(File journal, List<String> outputs) {
    List<String> arguments = new ArrayList<>(Arrays.asList("convert", journal.getAbsolutePath()));
    for (String output : outputs) {
      File file = new File(output).getAbsoluteFile();
      // The command reports a directory that is still missing.
      file.getParentFile().mkdirs();
      arguments.addAll(Arrays.asList("-o", file.getPath()));
    }
    String problem;
    // An aborting run interrupts its threads, and should still get its trace.
    boolean isInterrupted = Thread.interrupted();
    try {
      int status = Command.run(arguments, Conversion::show);
      if (status == 0) {
        return true;
      }
      problem = "the conversion ended with status " + status + ". The journal is kept; try again with: ";
    } catch (IOException failure) {
      problem = failure.getMessage() + ". The journal is kept; on a Linux machine, run: ";
    } catch (InterruptedException interruption) {
      isInterrupted = true;
      problem = "the conversion was interrupted. The journal is kept; try again with: ";
    } finally {
      if (isInterrupted) {
        Thread.currentThread().interrupt();
      }
    }
    arguments.addAll(0, Arrays.asList("java", "-jar", String.valueOf(Command.jar())));
    Messages.warn(problem + arguments.stream().map(Conversion::quote).collect(Collectors.joining(" ")));
    return false;
  }

  private static void show(String line) {
    String text = line.replaceFirst("^extrae: ((info|note|warning|error): )?", "");
    if (line.startsWith("extrae: warning: ") || line.startsWith("extrae: error: ")) {
      Messages.warn(text);
    } else {
      Messages.note(text);
    }
  }

  private static String quote(String word) {
    return word.matches("[\\w./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
