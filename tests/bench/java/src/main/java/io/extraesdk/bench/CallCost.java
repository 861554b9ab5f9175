package io.extraesdk.bench;

import es.bsc.cepbatools.extrae.Wrapper;
import io.extraesdk.Region;
import io.extraesdk.Scope;
import io.extraesdk.Span;
import io.extraesdk.Tracer;
import java.io.File;
import jdk.jfr.Event;
import jdk.jfr.Recording;
import jdk.jfr.StackTrace;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** What the Java calls outside the contest cost, sustained. {@link Report} runs it. */
@State(org.openjdk.jmh.annotations.Scope.Thread)
public class CallCost {
  private static final int READS = 1000;
  private static final Region WORK = Region.named("work");
  private static final Region SILENT = Region.named("silent", "work");

  private final int[] types = {1000, 1001, 1002, 1003};
  private final long[] values = new long[types.length];
  private String text = "select * from orders where id=42"; // 32 bytes, and no constant
  private int count;

  /** A session for each iteration, so that the raw files stay small. */
  @State(org.openjdk.jmh.annotations.Scope.Benchmark)
  public static class Tracing {
    private Tracer tracer;

    @Setup(Level.Iteration)
    public void start() {
      Tracer.enable("silent", false);
      tracer = Tracer.start();
    }

    @TearDown(Level.Iteration)
    public void stop() {
      if (!tracer.stop()) {
        throw new IllegalStateException("nothing was recorded");
      }
      File[] rawFiles = new File("set-0").listFiles();
      for (File file : rawFiles != null ? rawFiles : new File[0]) {
        file.delete();
      }
      new File("TRACE.pftrace").delete();
    }
  }

  /** Flight Recorder at its cheapest, as in {@link Contender}. */
  @State(org.openjdk.jmh.annotations.Scope.Benchmark)
  public static class FlightRecording {
    private Recording recording;

    @Setup(Level.Iteration)
    public void start() {
      recording = new Recording();
      recording.enable(Sample.class);
      recording.enable(WithInteger.class);
      recording.enable(WithText.class);
      recording.start();
    }

    @TearDown(Level.Iteration)
    public void stop() {
      recording.close();
    }
  }

  @StackTrace(false)
  static class Sample extends Event {
    private int type;
    private long value;
  }

  @StackTrace(false)
  static class WithInteger extends Event {
    private long id;
  }

  @StackTrace(false)
  static class WithText extends Event {
    private String sql;
  }

  @Benchmark
  @OperationsPerInvocation(READS)
  public long counterRead() {
    return CpuCounter.read(READS);
  }

  @Benchmark
  public long counterReadThroughJni() {
    return CpuCounter.read(1);
  }

  @Benchmark
  public long nanoTime() {
    return System.nanoTime();
  }

  @Benchmark
  public void jfrEvent(FlightRecording recording) {
    Sample sample = new Sample();
    sample.type = 1000 + (++count & 3);
    sample.value = count & Integer.MAX_VALUE;
    sample.commit();
  }

  @Benchmark
  public void wrapperEvent(Tracing tracing) {
    wrapperEventOff();
  }

  @Benchmark
  public void wrapperEventOff() {
    Wrapper.Event(1000 + (++count & 3), count & Integer.MAX_VALUE);
  }

  @Benchmark
  public void wrapperNEventOf4(Tracing tracing) {
    values[0] = ++count;
    Wrapper.nEvent(types, values);
  }

  @Benchmark
  @OperationsPerInvocation(2)
  public void regionEnd(Tracing tracing) {
    regionEndOff();
  }

  @Benchmark
  @OperationsPerInvocation(2)
  public void regionEndOff() {
    try (Scope scope = WORK.enter()) {
      count++;
    }
  }

  @Benchmark
  @OperationsPerInvocation(2)
  public void regionEndByName(Tracing tracing) {
    try (Scope scope = Tracer.region("work")) {
      count++;
    }
  }

  @Benchmark
  @OperationsPerInvocation(2)
  public void regionEndOfCategoryThatIsOff(Tracing tracing) {
    try (Scope scope = SILENT.enter()) {
      count++;
    }
  }

  @Benchmark
  public void scopeWithInteger(Tracing tracing) {
    scopeWithIntegerOff();
  }

  @Benchmark
  public void scopeWithIntegerOff() {
    WORK.enter().attribute("id", ++count & 0xFFFF).close();
  }

  @Benchmark
  public void scopeWithText(Tracing tracing) {
    WORK.enter().attribute("sql", text).close();
  }

  @Benchmark
  public void spanWithWork(Tracing tracing) {
    try (Span span = WORK.span(); Scope scope = span.enter()) {
      count++;
    }
  }

  @Benchmark
  public void jfrScopeWithInteger(FlightRecording recording) {
    WithInteger event = new WithInteger();
    event.begin();
    event.id = ++count & 0xFFFF;
    event.commit();
  }

  @Benchmark
  public void jfrScopeWithText(FlightRecording recording) {
    WithText event = new WithText();
    event.begin();
    event.sql = text;
    event.commit();
  }
}
