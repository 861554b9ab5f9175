package io.extraesdk.internal;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** {@code java -jar extrae-sdk.jar ARGUMENTS} is the {@code extrae} command. */
public final class Command {
  private static final int UNDECODED = 0xFFFD;

  private Command() {}

  private interface Job {
    int run(Unpacked files, ProcessBuilder command) throws IOException, InterruptedException;
  }

  public static void main(String[] arguments) throws InterruptedException {
    if (String.join("", arguments).indexOf(UNDECODED) >= 0) {
      System.err.println("extrae: the JVM could not decode an argument; set a UTF-8 locale, such as LC_ALL=C.UTF-8");
      System.exit(2);
    }
    try {
      System.exit(runUnpacked(Arrays.asList(arguments), Command::runInForeground));
    } catch (IOException failure) {
      System.err.println("extrae: " + failure.getMessage()
          + (Bundle.has(Bundle.COMMAND) ? "" : ". A .pftrace needs no command: open it at https://ui.perfetto.dev"));
      System.exit(1);
    }
  }

  /** Runs the command for a host, which gets each line that it prints. Returns its exit status. */
  public static int run(List<String> arguments, Consumer<String> listener) throws IOException, InterruptedException {
    return runUnpacked(arguments, (files, command) -> {
      Process process = command.redirectErrorStream(true).start();
      process.getOutputStream().close();
      try (BufferedReader output =
          new BufferedReader(new InputStreamReader(process.getInputStream(), StandardCharsets.UTF_8))) {
        output.lines().forEach(listener);
      }
      return process.waitFor();
    });
  }

  /** The jar that holds the command, or null if it is no plain file. */
  public static File jar() {
    return Bundle.jar();
  }

  private static int runUnpacked(List<String> arguments, Job job) throws IOException, InterruptedException {
    if (!Bundle.has(Bundle.COMMAND)) {
      throw new IOException("this jar has no command for " + Bundle.platform()
          + (Bundle.platform().startsWith("linux-") ? "" : ", since the command runs only on Linux"));
    }
    List<String> failures = new ArrayList<>();
    for (File parent : Unpacked.parents()) {
      try (Unpacked files = new Unpacked(parent)) {
        files.sweepAbandoned();
        List<String> words = new ArrayList<>(arguments);
        words.add(0, files.add(Bundle.COMMAND).getPath());
        return job.run(files, new ProcessBuilder(words));
      } catch (IOException | IllegalArgumentException failure) {
        failures.add(parent + " (" + failure + ")");
      }
    }
    throw new IOException("cannot unpack and start the command; name a better directory with "
        + "-Dextrae.native.tmpdir. Tried " + String.join(", ", failures));
  }

  private static int runInForeground(Unpacked files, ProcessBuilder command) throws IOException, InterruptedException {
    // `extrae run` offers the libraries to the program that it starts.
    files.add(Bundle.RUNTIME);
    files.add(Bundle.SHIM);
    Process process = command.inheritIO().start();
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
