package io.extraesdk.bench;

import es.bsc.cepbatools.extrae.Wrapper;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import jdk.jfr.Event;
import jdk.jfr.Recording;
import jdk.jfr.StackTrace;

/**
 * The JVM's side of the contest, with the arguments and output of {@code contender.h} after {@code wrapper} or
 * {@code jfr}. The class path decides whose {@code Wrapper} it is. A JVM measures one call, so that stays inline.
 */
public final class Contender {
  private static final int UNIT_READS = 1_000_000;
  private static final int WARM_UP_ROUNDS = 40;
  private static final int WARM_UP_CALLS = 50_000;
  private static final int WARM_UP_REST_MILLIS = 10;

  private final Tracing tracing;
  private final boolean isRandom;

  private interface Tracing {
    void event(int type, long value);

    /** Returns the bytes that were written, or -1 if they are in the working directory. */
    long stop();
  }

  private static final class ThroughWrapper implements Tracing {
    ThroughWrapper() {
      Wrapper.Init();
    }

    @Override
    public void event(int type, long value) {
      Wrapper.Event(type, value);
    }

    @Override
    public long stop() {
      Wrapper.Fini();
      return -1;
    }
  }

  /** Flight Recorder at its cheapest: two fields, no duration or stack trace, and no other event enabled. */
  private static final class FlightRecording implements Tracing {
    private final Recording recording = new Recording();

    FlightRecording() {
      recording.enable(Sample.class);
      recording.start();
    }

    @Override
    public void event(int type, long value) {
      Sample sample = new Sample();
      sample.type = type;
      sample.value = value;
      sample.commit();
    }

    @Override
    public long stop() {
      recording.stop();
      return recording.getSize();
    }
  }

  @StackTrace(false)
  static class Sample extends Event {
    private int type;
    private long value;
  }

  private Contender(Tracing tracing, boolean isRandom) {
    this.tracing = tracing;
    this.isRandom = isRandom;
  }

  public static void main(String[] arguments) throws ExecutionException, InterruptedException {
    Tracing tracing = "jfr".equals(arguments[0]) ? new FlightRecording() : new ThroughWrapper();
    Contender contender = new Contender(tracing, "random".equals(arguments[1]));
    int count = Integer.parseInt(arguments[4]);
    if ("each".equals(arguments[2])) {
      contender.each(count);
    } else {
      contender.sustained(Integer.parseInt(arguments[3]), count);
    }
  }

  private void call(long count) {
    long mixed = count * 0x9E3779B97F4A7C15L;
    tracing.event(1000 + (int) (count & 3), isRandom ? mixed ^ mixed >>> 29 : count);
  }

  private long repeat(int calls) {
    long began = System.nanoTime();
    for (int count = 1; count <= calls; count++) {
      call(count);
    }
    return System.nanoTime() - began;
  }

  private void timeEach(long[] nanos, int calls) {
    long before = System.nanoTime();
    for (int index = 0; index < calls; index++) {
      call(index + 1);
      long after = System.nanoTime();
      nanos[index] = after - before;
      before = after;
    }
  }

  // The rests leave a core to the compiler.
  private static void warmUp(Runnable round) throws InterruptedException {
    for (int done = 0; done < WARM_UP_ROUNDS; done++) {
      round.run();
      Thread.sleep(WARM_UP_REST_MILLIS);
    }
  }

  private static double unit() {
    long began = System.nanoTime();
    CpuCounter.read(UNIT_READS);
    return (double) (System.nanoTime() - began) / UNIT_READS;
  }

  private void sustained(int threads, int count) throws ExecutionException, InterruptedException {
    CpuCounter.read(1);
    warmUp(() -> repeat(WARM_UP_CALLS));
    double unitBefore = unit();
    CyclicBarrier together = new CyclicBarrier(threads);
    FutureTask<Long> second = new FutureTask<>(() -> repeatWith(together, count));
    FutureTask<Long> first = new FutureTask<>(() -> repeatWith(together, count));
    if (threads > 1) {
      new Thread(second).start();
    }
    first.run();
    double nanos = (double) (first.get() + (threads > 1 ? second.get() : 0)) / threads / count;
    double unit = (unitBefore + unit()) / 2;
    long events = (long) WARM_UP_ROUNDS * WARM_UP_CALLS + (long) threads * count;
    System.out.printf(Locale.ROOT, "{\"ns\": %f, \"unit\": %f, \"events\": %d, \"bytes\": %d}%n", nanos, unit, events,
        tracing.stop());
  }

  private long repeatWith(CyclicBarrier together, int count) throws Exception {
    together.await();
    return repeat(count);
  }

  private void each(int count) throws InterruptedException {
    long[] nanos = new long[count];
    Arrays.fill(nanos, 1);
    warmUp(() -> timeEach(nanos, WARM_UP_CALLS));
    timeEach(nanos, count);
    tracing.stop();
    Arrays.sort(nanos);
    System.out.printf(Locale.ROOT, "{\"rare_ns\": %d, \"longest_ns\": %d}%n", nanos[count - 1 - count / 10_000],
        nanos[count - 1]);
  }
}
