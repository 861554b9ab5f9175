package io.extraesdk.internal;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** {@code java -jar extrae-sdk.jar ARGUMENTS} is the {@code extrae} command. */
public final class Command {
  private static final int UNDECODED = 0xFFFD;

  private Command() {}

  public static void main(String[] arguments) throws InterruptedException {
    System.exit(run(arguments));
  }

  private static int run(String[] arguments) throws InterruptedException {
    if (!Bundle.has(Bundle.COMMAND)) {
      System.err.println("extrae: this jar has no command for " + Bundle.platform());
      return 1;
    }
    if (String.join("", arguments).indexOf(UNDECODED) >= 0) {
      System.err.println("extrae: the JVM could not decode an argument; set a UTF-8 locale, such as LC_ALL=C.UTF-8");
      return 2;
    }
    List<String> failures = new ArrayList<>();
    for (File parent : Unpacked.parents()) {
      try (Unpacked files = new Unpacked(parent)) {
        files.sweepAbandoned();
        return run(files, arguments);
      } catch (IOException | IllegalArgumentException failure) {
        failures.add(parent + " (" + failure + ")");
      }
    }
    System.err.println("extrae: cannot unpack and start the command; name a better directory with "
        + "-Dextrae.native.tmpdir. Tried " + String.join(", ", failures));
    return 1;
  }

  private static int run(Unpacked files, String[] arguments) throws IOException, InterruptedException {
    // `extrae run` offers the libraries to the program that it starts.
    files.add(Bundle.RUNTIME);
    files.add(Bundle.SHIM);
    List<String> words = new ArrayList<>(Arrays.asList(arguments));
    words.add(0, files.add(Bundle.COMMAND).getPath());
    Process process = new ProcessBuilder(words).inheritIO().start();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> {
      stop(process);
      files.close();
    }));
    while (!process.waitFor(Unpacked.ABANDONED_AFTER_MILLIS / 4, TimeUnit.MILLISECONDS)) {
      files.touch();
    }
    return process.exitValue();
  }

  // After a signal. One from the terminal has reached the command too, and it may have outputs to write.
  private static void stop(Process process) {
    try {
      if (!process.waitFor(200, TimeUnit.MILLISECONDS)) {
        process.destroy();
        process.waitFor();
      }
    } catch (InterruptedException interruption) {
      Thread.currentThread().interrupt();
    }
  }
}
