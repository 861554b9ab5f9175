package io.extraesdk.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Runs {@link CallCost} and prints ratios, and then runs {@link AloneCost}. Run it in an empty directory. An argument
 * picks benchmarks of the first by pattern.
 */
public final class Report {
  // The whole set is repeated, so that a noisy spell hits the unit and the calls alike.
  private static final int ROUNDS = 3;
  private static final TimeValue ITERATION = TimeValue.milliseconds(200);

  private final Map<String, List<Double>> nanos = new TreeMap<>();

  private Report() {}

  public static void main(String[] arguments) throws Exception {
    Report report = new Report();
    for (int round = 0; round < ROUNDS; round++) {
      report.measure("", options(arguments.length > 0 ? "counterRead$|nanoTime|jfrEvent|" + arguments[0] : ".*"));
      if (Runtime.version().feature() >= 21 && arguments.length == 0) {
        report.measure(", virtual thread",
            options("regionEnd$|scopeWithInteger$").jvmArgsAppend("-Djmh.executor=VIRTUAL"));
      }
    }
    report.print();
    if (arguments.length == 0) {
      AloneCost.main(arguments);
    }
  }

  private static ChainedOptionsBuilder options(String pattern) {
    return new OptionsBuilder().include(pattern).mode(Mode.AverageTime).timeUnit(TimeUnit.NANOSECONDS).forks(1)
        .warmupIterations(5).warmupTime(ITERATION).measurementIterations(5).measurementTime(ITERATION)
        .shouldFailOnError(true).verbosity(VerboseMode.SILENT);
  }

  private void measure(String suffix, ChainedOptionsBuilder options) throws RunnerException {
    for (RunResult run : new Runner(options.build()).run()) {
      String name = run.getPrimaryResult().getLabel() + suffix;
      List<Double> samples = nanos.computeIfAbsent(name, key -> new ArrayList<>());
      for (IterationResult iteration : run.getAggregatedResult().getIterationResults()) {
        samples.add(iteration.getPrimaryResult().getScore());
      }
    }
  }

  private double quartile(String name, int which) {
    List<Double> samples = nanos.get(name);
    Collections.sort(samples);
    return samples.get(samples.size() * which / 4);
  }

  private void print() {
    double unit = quartile("counterRead", 2);
    System.out.printf("%-38s %8s %14s %-11s %11s %7s%n", "Java " + System.getProperty("java.version"), "ns",
        "counter reads", "quartiles", "of nanoTime", "of JFR");
    for (String name : nanos.keySet()) {
      double median = quartile(name, 2);
      System.out.printf("%-38s %8.1f %14.2f %5.2f-%-5.2f %11.2f %7.2f%n", name, median, median / unit,
          quartile(name, 1) / unit, quartile(name, 3) / unit, median / quartile("nanoTime", 2),
          median / quartile("jfrEvent", 2));
    }
  }
}
