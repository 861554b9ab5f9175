package io.extraesdk;

import io.extraesdk.internal.Attributes;
import io.extraesdk.internal.Backend;
import io.extraesdk.internal.Backends;
import io.extraesdk.internal.Calls;
import io.extraesdk.internal.Snapshot;
import io.extraesdk.internal.ThreadState;
import io.extraesdk.internal.VirtualThreads;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;

/**
 * Records on the calling thread's timeline. Run the JVM with {@code -Dextrae.output=run.pftrace}, or start a session
 * in code:
 *
 * <pre>{@code
 * try (Tracer tracer = Tracer.start(new Options().output("run.pftrace"))) {
 *   try (Scope scope = Tracer.region("load")) {
 *     load();
 *   }
 * }
 * }</pre>
 */
public final class Tracer implements AutoCloseable {
  /** As a message's partner: this process, whatever its task id. */
  public static final int THIS_TASK = -1;

  private static final String DEFAULT_TASK_NAME = "Task";

  private final int session;
  private boolean isStopped;
  private boolean hasSucceeded;

  private Tracer(int session) {
    this.session = session;
  }

  /** Starts a session with the settings of the system properties and the environment. */
  public static Tracer start() {
    return start(new Options());
  }

  /**
   * Starts tracing, with options that win over system properties and the environment. If something has been recorded
   * already it joins that run, and only the outputs apply. If nothing can be recorded, a line on stderr says why and
   * the session does nothing.
   */
  public static Tracer start(Options options) {
    String[] settings = options != null ? options.namesAndValues() : new String[0];
    return new Tracer(Backends.load() ? Backends.get().start(settings) : 0);
  }

  /**
   * Writes this session's outputs, with the whole run so far. Tracing goes on if anything else had asked for it.
   *
   * @return false if the session never started, or an output could not be written
   */
  public synchronized boolean stop() {
    if (!isStopped) {
      isStopped = true;
      hasSucceeded = session != 0 && Backends.get().stop(session);
    }
    return hasSucceeded;
  }

  /** The same as {@link #stop}. */
  @Override
  public void close() {
    stop();
  }

  /** False while tracing is off or paused. Test it before building a text for {@link #mark}. */
  public static boolean isRecording() {
    return Backends.isOpen();
  }

  /** Stops recording in the whole process. Regions that are open still end. Pauses do not nest. */
  public static void pause() {
    if (Backends.isLoaded()) {
      Backends.get().pause();
    }
  }

  /** Records again after {@link #pause}. */
  public static void resume() {
    if (Backends.isLoaded()) {
      Backends.get().resume();
    }
  }

  /**
   * Writes out the calling thread's buffer. Records survive the death of the JVM without it, except those of the last
   * second where the SDK records in Java alone.
   */
  public static void flush() {
    if (Backends.isLoaded()) {
      Backends.get().flush();
    }
  }

  /**
   * Writes all that is kept of the run, while recording goes on. The extension picks the format, as in
   * {@link Options#output}. Only the calling thread waits, and an interrupt does not end that.
   *
   * @return false if tracing is off, or the output could not be written
   */
  public static boolean snapshot(String output) {
    return snapshot(output, null);
  }

  /** The same for its newest part. Null is all that is kept. */
  public static boolean snapshot(String output, Duration last) {
    return (Backends.isOpen() || Backends.isStarted()) && Snapshot.save(output, last);
  }

  /** Enters a region. It looks the name up; a {@link Region} in a field spares that. */
  public static Scope region(String name) {
    return Backends.isOpen() ? Region.named(name).enter() : Region.skip();
  }

  /** The same for a region in a category. */
  public static Scope region(String category, String name) {
    return Backends.isOpen() ? Region.named(category, name).enter() : Region.skip();
  }

  /** Begins a call that may overlap others and end on any thread. It is a part of the current span, if any. */
  public static Span span(String name) {
    return Backends.isOpen() ? Region.named(name).span() : Span.NOT_RECORDED;
  }

  /** The same for a span in a category. */
  public static Span span(String category, String name) {
    return Backends.isOpen() ? Region.named(category, name).span() : Span.NOT_RECORDED;
  }

  /**
   * Switches the regions and spans of a category on or off, in all threads and whatever {@code extrae.categories} says.
   * It also holds for sessions that start later. Calls that are open meanwhile still get their ends.
   */
  public static void enable(String category, boolean isEnabled) {
    if (category != null && !category.isEmpty()) {
      Backends.definer().enable(category, isEnabled);
    }
  }

  /**
   * Stores an integer with the calling thread's innermost open region, or with the span that it has entered since. If
   * that is not recorded, nor is the attribute. A key that is given again replaces its value.
   */
  public static void attribute(String key, long value) {
    long innermost = innermost();
    if (innermost == 0) {
      Attributes.put(VirtualThreads.track(), 0, 0, key, value);
    } else if (innermost == ThreadState.IN_SPAN) {
      Span.current().attribute(key, value);
    }
  }

  /** The same for a real number. */
  public static void attribute(String key, double value) {
    long innermost = innermost();
    if (innermost == 0) {
      Attributes.put(VirtualThreads.track(), 0, 0, key, value);
    } else if (innermost == ThreadState.IN_SPAN) {
      Span.current().attribute(key, value);
    }
  }

  /** The same for 1 or 0. */
  public static void attribute(String key, boolean value) {
    attribute(key, value ? 1 : 0);
  }

  /** The same for the shortest decimal that is this float, so that 0.1f reads 0.1. */
  public static void attribute(String key, float value) {
    if (isRecording()) {
      attribute(key, Attributes.widen(value));
    }
  }

  /** The same for a text of one character. */
  public static void attribute(String key, char value) {
    if (isRecording()) {
      attribute(key, (Object) value);
    }
  }

  /**
   * The same for a text, which is copied, for a boxed value, or else for the object's {@code toString}, which is called
   * only if it is needed. Null records nothing.
   */
  public static void attribute(String key, Object value) {
    long innermost = innermost();
    if (innermost == 0) {
      Attributes.put(VirtualThreads.track(), 0, 0, key, value);
    } else if (innermost == ThreadState.IN_SPAN) {
      Span.current().attribute(key, value);
    }
  }

  /**
   * The same for a value that is computed only if it will be recorded. It is no overload, since the compiler would
   * choose that for the result of any generic method.
   */
  public static void lazyAttribute(String key, Supplier<?> value) {
    attribute(key, value);
  }

  /** A moment with a text. */
  public static void mark(String text) {
    if (Backends.isOpen()) {
      Backends.get().mark(VirtualThreads.track(), Backend.NOW, 0, text);
    }
  }

  /** A moment with a text and an attribute. */
  public static void mark(String text, String key, long value) {
    if (Backends.isOpen()) {
      Attributes.mark(text, key, Attributes.INTEGER, value);
    }
  }

  /** The same for a real number. */
  public static void mark(String text, String key, double value) {
    if (Backends.isOpen()) {
      Attributes.mark(text, key, Attributes.REAL, Double.doubleToRawLongBits(value));
    }
  }

  /** The same for the shortest decimal that is this float. */
  public static void mark(String text, String key, float value) {
    if (Backends.isOpen()) {
      mark(text, key, Attributes.widen(value));
    }
  }

  /** The same for a text of one character. */
  public static void mark(String text, String key, char value) {
    if (Backends.isOpen()) {
      mark(text, key, (Object) value);
    }
  }

  /** The same for a boolean, a text, a {@code Supplier} or any other object, as in {@link #attribute}. */
  public static void mark(String text, String key, Object value) {
    mark(text, key, value, (Object[]) null);
  }

  /** The same with more keys and values, in turn. The call boxes their numbers. */
  public static void mark(String text, String key, Object value, Object... more) {
    if (Backends.isOpen()) {
      Attributes.mark(text, key, value, more);
    }
  }

  /** From now on {@code type} has {@code value} on this thread. By convention 0 means "ended". */
  public static void event(int type, long value) {
    Calls.event(type, value);
  }

  /** Two events with one timestamp. */
  public static void event(int type1, long value1, int type2, long value2) {
    Calls.events(2, type1, value1, type2, value2, 0, 0, 0, 0);
  }

  /** Three events with one timestamp. */
  public static void event(int type1, long value1, int type2, long value2, int type3, long value3) {
    Calls.events(3, type1, value1, type2, value2, type3, value3, 0, 0);
  }

  /** Four events with one timestamp. */
  public static void event(int type1, long value1, int type2, long value2, int type3, long value3, int type4,
      long value4) {
    Calls.events(4, type1, value1, type2, value2, type3, value3, type4, value4);
  }

  /** Sets this process's task id, from 0, by which other processes' messages name it. */
  public static void setTask(int id) {
    Backends.definer().setTask(id);
  }

  /**
   * The start of a message; record it before the data leaves. Two ends become an arrow when their tasks, tag and id
   * agree.
   *
   * @param partner a task id, or {@link #THIS_TASK}
   * @param size in bytes
   */
  public static void send(int partner, int tag, long size, long id) {
    Calls.message(true, partner, tag, size, id);
  }

  /** The end of a message; record it after the data has come. */
  public static void receive(int partner, int tag, long size, long id) {
    Calls.message(false, partner, tag, size, id);
  }

  /** Starts an arrow within this process. Give the result to {@link #endFlow} once, on any thread. */
  public static long beginFlow() {
    return Backends.isOpen() ? Backends.get().beginFlow(VirtualThreads.track(), Backend.NOW, 0) : 0;
  }

  /** Ends an arrow here. */
  public static void endFlow(long flow) {
    if (flow != 0 && Backends.isLoaded()) {
      Backends.get().endFlow(VirtualThreads.track(), Backend.NOW, 0, flow);
    }
  }

  /**
   * Shows each run of the task as a region named "Task", which works for the span that is current now. The first run
   * gets an arrow from this call, and the time since then as its attribute {@code queued_ns}.
   */
  public static Runnable wrap(Runnable task) {
    return wrap(DEFAULT_TASK_NAME, task);
  }

  /** The same, with a name for the region. */
  public static Runnable wrap(String name, Runnable task) {
    return Handoff.of(Region.named(name), task);
  }

  /** As for a {@code Runnable}. */
  public static <T> Callable<T> wrap(Callable<T> task) {
    return wrap(DEFAULT_TASK_NAME, task);
  }

  /** The same, with a name for the region. */
  public static <T> Callable<T> wrap(String name, Callable<T> task) {
    return Handoff.of(Region.named(name), task);
  }

  /** Wraps each task as it is submitted, unless it is wrapped already. */
  public static Executor wrap(Executor executor) {
    return wrap(DEFAULT_TASK_NAME, executor);
  }

  /** The same, with a name for the tasks' regions. */
  public static Executor wrap(String name, Executor executor) {
    Region region = Region.named(name);
    return executor == null ? null : task -> executor.execute(Handoff.of(region, task));
  }

  /** As for an {@code Executor}. Everything else, shutting down included, is passed on. */
  public static ExecutorService wrap(ExecutorService service) {
    return wrap(DEFAULT_TASK_NAME, service);
  }

  /** The same, with a name for the tasks' regions. */
  public static ExecutorService wrap(String name, ExecutorService service) {
    return service == null ? null : new TracedExecutorService(Region.named(name), service);
  }

  /** As for an {@code ExecutorService}. A task is queued from when it is due, and one that repeats has no span. */
  public static ScheduledExecutorService wrapScheduled(ScheduledExecutorService service) {
    return wrapScheduled(DEFAULT_TASK_NAME, service);
  }

  /** The same, with a name for the tasks' regions. */
  public static ScheduledExecutorService wrapScheduled(String name, ScheduledExecutorService service) {
    return service == null ? null : new TracedScheduledExecutorService(Region.named(name), service);
  }

  // While nothing is recorded, every region counts as skipped.
  private static long innermost() {
    return Backends.isOpen() ? ThreadState.current()[ThreadState.IS_SKIPPING] : 1;
  }
}
