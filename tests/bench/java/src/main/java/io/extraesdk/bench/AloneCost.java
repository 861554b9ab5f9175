package io.extraesdk.bench;

import com.sun.management.OperatingSystemMXBean;
import io.extraesdk.Options;
import io.extraesdk.Region;
import io.extraesdk.Scope;
import io.extraesdk.Tracer;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.function.IntConsumer;
import jdk.jfr.Event;
import jdk.jfr.Recording;
import jdk.jfr.StackTrace;

/**
 * Compares each kind of call in Java alone with the JFR event that says the same. Both write on another thread, so it
 * gives the CPU time of the calling thread and of the whole process. Run it in an empty directory.
 */
public final class AloneCost {
  private static final int ROUNDS = 5;
  private static final int BATCH = 20_000;
  private static final int BATCHES = 400;
  private static final int REST_MILLIS = 250;
  private static final String TRACE = "alone.pftrace";
  private static final String TEXT = "cache miss";
  private static final Region WORK = Region.named("work");
  private static final Map<String, IntConsumer> CALLS = Map.of(
      "event", count -> Tracer.event(1000, count),
      "region", count -> {
        try (Scope scope = WORK.enter()) {
          return;
        }
      },
      "mark", count -> Tracer.mark(TEXT),
      "jfr event", count -> {
        Value event = new Value();
        event.type = 1000;
        event.value = count;
        event.commit();
      },
      "jfr region", count -> {
        Work event = new Work();
        event.begin();
        event.commit();
      },
      "jfr mark", count -> {
        Text event = new Text();
        event.text = TEXT;
        event.commit();
      });

  @StackTrace(false)
  static class Value extends Event {
    private int type;
    private long value;
  }

  @StackTrace(false)
  static class Work extends Event {}

  @StackTrace(false)
  static class Text extends Event {
    private String text;
  }

  private AloneCost() {}

  /** With an argument it measures that call, which therefore stays inline. */
  public static void main(String[] arguments) throws Exception {
    if (arguments.length > 0) {
      measure(arguments[0]);
      return;
    }
    System.out.printf("%-24s %14s %8s %6s %14s %8s %6s%n", "CPU ns, Java " + System.getProperty("java.version"),
        "thread: alone", "JFR", "ratio", "process: alone", "JFR", "ratio");
    for (String call : new String[] {"event", "region", "mark"}) {
      double[][] ours = new double[ROUNDS][];
      double[][] theirs = new double[ROUNDS][];
      for (int round = 0; round < ROUNDS; round++) {
        ours[round] = measureInNewJvm(call);
        theirs[round] = measureInNewJvm("jfr " + call);
      }
      System.out.printf("%-24s", call);
      for (int column = 0; column < 2; column++) {
        System.out.printf(" %14.0f %8.0f %6.2f", median(ours, column), median(theirs, column),
            median(ours, column) / median(theirs, column));
      }
      System.out.println();
    }
  }

  private static double median(double[][] rows, int column) {
    return Arrays.stream(rows).mapToDouble(row -> row[column]).sorted().toArray()[ROUNDS / 2];
  }

  private static double[] measureInNewJvm(String call) throws IOException {
    Process jvm = new ProcessBuilder(System.getProperty("java.home") + "/bin/java", "-Dextrae.backend=java", "-cp",
        System.getProperty("java.class.path"), AloneCost.class.getName(), call)
        .redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String said = new String(jvm.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    return Arrays.stream(said.split(" ")).mapToDouble(Double::parseDouble).toArray();
  }

  private static AutoCloseable startRecording(String call) {
    if (!call.startsWith("jfr")) {
      return Tracer.start(new Options().output(TRACE));
    }
    Recording recording = new Recording();
    Arrays.asList(Value.class, Work.class, Text.class).forEach(recording::enable);
    recording.start();
    return recording;
  }

  private static void measure(String call) throws Exception {
    OperatingSystemMXBean system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    double calls = (double) BATCH * BATCHES;
    String result = "";
    try (AutoCloseable recording = startRecording(call)) {
      // The first pass warms up. The rest lets the other thread write what is left.
      for (int pass = 0; pass < 2; pass++) {
        long process = system.getProcessCpuTime();
        long thread = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        for (int batch = 0; batch < BATCHES; batch++) {
          repeat(CALLS.get(call));
        }
        Thread.sleep(REST_MILLIS);
        thread = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - thread;
        process = system.getProcessCpuTime() - process;
        result = thread / calls + " " + process / calls;
      }
    }
    new File(TRACE).delete();
    System.out.print(result);
  }

  private static void repeat(IntConsumer call) {
    for (int count = 0; count < BATCH; count++) {
      call.accept(count);
    }
  }
}
