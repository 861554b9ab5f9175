package io.extraesdk.bench;

import io.extraesdk.Tracer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Arrays;

/** How long a fresh JVM's first call takes, loading included. Run it in an empty directory. */
public final class StartCost {
  private static final int RUNS = 21;

  private StartCost() {}

  /** The program that is measured. */
  public static final class FirstCall {
    private FirstCall() {}

    public static void main(String[] arguments) {
      long began = System.nanoTime();
      Tracer.event(1000, 1);
      System.out.println(System.nanoTime() - began);
    }
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    for (String setting : new String[] {"-Dextrae.on=0", "-Dextrae.output=start.pftrace"}) {
      double[] millis = new double[RUNS];
      for (int run = 0; run < RUNS; run++) {
        millis[run] = measure(setting) / 1e6;
      }
      Arrays.sort(millis);
      System.out.printf("first call with %-30s %5.1f ms %.1f-%.1f%n", setting, millis[RUNS / 2], millis[RUNS / 4],
          millis[RUNS * 3 / 4]);
    }
  }

  private static long measure(String setting) throws IOException, InterruptedException {
    Process process = new ProcessBuilder(System.getProperty("java.home") + "/bin/java", "-cp",
        System.getProperty("java.class.path"), "--enable-native-access=ALL-UNNAMED", setting, FirstCall.class.getName())
        .redirectError(ProcessBuilder.Redirect.INHERIT).start();
    try (BufferedReader output = new BufferedReader(new InputStreamReader(process.getInputStream()))) {
      long nanos = Long.parseLong(output.readLine());
      process.waitFor();
      return nanos;
    }
  }
}
