package io.extraesdk;

import io.extraesdk.internal.Attributes;
import io.extraesdk.internal.Backends;
import io.extraesdk.internal.CurrentSpan;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A call that may overlap others and end on any thread, such as a request. Beginning it does not make it current: a
 * thread works for it inside {@link #enter} or a wrapped task, and the regions and spans that begin meanwhile belong to
 * it.
 *
 * <pre>{@code
 * Span span = Tracer.span("request").attribute("id", id);
 * try (Scope scope = span.enter()) {
 *   return span.endWith(fetch(id).thenApply(span.wrapFunction(this::render)));
 * }
 * }</pre>
 *
 * <p>Nothing else refers to a span, so one that never ends is collected like any object.
 */
public final class Span implements AutoCloseable {
  /** Work for it belongs to no span. */
  static final Span NONE = new Span(new AtomicLong());
  /** Work for it goes on belonging to the span around it. */
  static final Span NOT_RECORDED = new Span(new AtomicLong());

  // The id, or 0. Every id has the sign bit, which the end clears. The Span of another copy of the SDK may share it.
  private final AtomicLong handle;

  /** Lets {@link #current} give back the object that was entered. */
  private static final class OwnHandle extends AtomicLong {
    private static final long serialVersionUID = 1;

    private final transient Span span = new Span(this);

    OwnHandle(long id) {
      super(id);
    }
  }

  /** A thread's work for a span. */
  static final class Work {
    private final Span span;
    private final Object[] entry;
    private final long[] slice;
    private List<long[]> interrupted = Collections.emptyList();

    Work(Span span, AtomicLong current) {
      this.span = span;
      slice = CurrentSpan.sliceFor(idOf(span.handle));
      entry = CurrentSpan.entryFor(current, slice);
    }

    Span span() {
      return span;
    }

    void enter() {
      if (span != NOT_RECORDED && idOf(span.handle) == 0) {
        interrupted = CurrentSpan.interruptSlices();
      }
      CurrentSpan.beginSlice(slice);
      CurrentSpan.enter(entry);
    }

    void leave() {
      List<long[]> resumed = interrupted;
      interrupted = Collections.emptyList();
      CurrentSpan.leave(entry);
      CurrentSpan.finishSlice(slice);
      for (int index = resumed.size() - 1; index >= 0; index--) {
        CurrentSpan.beginSlice(resumed.get(index));
      }
    }
  }

  private Span(AtomicLong handle) {
    this.handle = handle;
  }

  /** The span that the calling thread works for. If there is none, the result records nothing. */
  public static Span current() {
    AtomicLong handle = Backends.isLoaded() && Backends.isStarted() ? CurrentSpan.get() : null;
    return handle == null ? NONE : handle instanceof OwnHandle ? ((OwnHandle) handle).span : new Span(handle);
  }

  /** Records nothing. Entering it sets the current span aside, for work that has nothing to do with that. */
  public static Span none() {
    return NONE;
  }

  /** Whether an attribute would be recorded: the span was, it has not ended, and tracing is not paused. */
  public boolean isRecording() {
    return handle.get() < 0 && Backends.isOpen();
  }

  /** Stores an integer with it, and returns this span. A key that is given again replaces its value. */
  public Span attribute(String key, long value) {
    if (isRecording()) {
      Attributes.put(idOf(handle), 0, 0, key, value);
    }
    return this;
  }

  /** The same for a real number. */
  public Span attribute(String key, double value) {
    if (isRecording()) {
      Attributes.put(idOf(handle), 0, 0, key, value);
    }
    return this;
  }

  /** The same for 1 or 0. */
  public Span attribute(String key, boolean value) {
    return attribute(key, value ? 1 : 0);
  }

  /** The same for the shortest decimal that is this float, so that 0.1f reads 0.1. */
  public Span attribute(String key, float value) {
    return isRecording() ? attribute(key, Attributes.widen(value)) : this;
  }

  /** The same for a text of one character. */
  public Span attribute(String key, char value) {
    return isRecording() ? attribute(key, (Object) value) : this;
  }

  /**
   * The same for a text, which is copied, for a boxed value, or else for the object's {@code toString}, which is called
   * only if it is needed. Null records nothing.
   */
  public Span attribute(String key, Object value) {
    if (isRecording()) {
      Attributes.put(idOf(handle), 0, 0, key, value);
    }
    return this;
  }

  /**
   * The same for a value that is computed only if it will be recorded. It is no overload, since the compiler would
   * choose that for the result of any generic method.
   */
  public Span lazyAttribute(String key, Supplier<?> value) {
    return attribute(key, value);
  }

  /** Ends it, on any thread and also during a pause. Later calls do nothing. */
  public void end() {
    long id = handle.get();
    if (id < 0 && handle.compareAndSet(id, id & Long.MAX_VALUE)) {
      Backends.get().endSpan(id);
    }
  }

  /** The same as {@link #end}. */
  @Override
  public void close() {
    end();
  }

  /**
   * Ends it when the stage completes, or now if that is null. A failure or a cancellation adds the attribute
   * {@code error}, with the name of the exception's class. A {@code CompletableFuture} runs its newest dependents
   * first, so the span includes those that are added to the stage later and run on the thread that completes it.
   *
   * @return the same stage, so its result and its cancellation work as before
   */
  public <S extends CompletionStage<?>> S endWith(S stage) {
    if (stage == null) {
      end();
    } else if (handle.get() < 0) {
      stage.whenComplete((result, failure) -> endAfter(failure));
    }
    return stage;
  }

  /**
   * Makes the calling thread work for it, and makes it {@link #current}, until the result is closed on the same thread.
   * Any number of threads may do so at once, also after its end.
   */
  public Scope enter() {
    if (!Backends.isStarted()) {
      return Scope.NOT_RECORDED;
    }
    long id = idOf(handle);
    AtomicLong outer = id == 0 ? CurrentSpan.get() : null;
    if (id == 0 && outer == null) {
      return Region.skip();
    }
    // The outer span seems to have ended, so that it gets no attribute that was meant for this one.
    Work work = new Work(this, this == NOT_RECORDED ? new AtomicLong(outer.get() & Long.MAX_VALUE) : handle);
    Scope scope = new Scope(work, id);
    work.enter();
    return scope;
  }

  /** A task that works for this span whenever it runs, on whichever thread. Null stays null. */
  public Runnable wrap(Runnable task) {
    return !needsWrapping(task) ? task : () -> {
      try (Scope scope = enter()) {
        task.run();
      }
    };
  }

  /** As for a {@code Runnable}. */
  public <T> Callable<T> wrap(Callable<T> task) {
    return !needsWrapping(task) ? task : () -> {
      try (Scope scope = enter()) {
        return task.call();
      }
    };
  }

  /** An executor whose tasks work for this span, whichever thread submits them. */
  public Executor wrap(Executor executor) {
    return !needsWrapping(executor) ? executor : task -> executor.execute(wrap(task));
  }

  /** As for a {@code Runnable}. These have names of their own, since a lambda would fit several overloads. */
  public <T> Supplier<T> wrapSupplier(Supplier<T> task) {
    return !needsWrapping(task) ? task : () -> {
      try (Scope scope = enter()) {
        return task.get();
      }
    };
  }

  /** As for a {@code Runnable}. */
  public <T, R> Function<T, R> wrapFunction(Function<T, R> task) {
    return !needsWrapping(task) ? task : value -> {
      try (Scope scope = enter()) {
        return task.apply(value);
      }
    };
  }

  /** As for a {@code Runnable}. */
  public <T, U, R> BiFunction<T, U, R> wrapBiFunction(BiFunction<T, U, R> task) {
    return !needsWrapping(task) ? task : (first, second) -> {
      try (Scope scope = enter()) {
        return task.apply(first, second);
      }
    };
  }

  /** As for a {@code Runnable}. */
  public <T> Consumer<T> wrapConsumer(Consumer<T> task) {
    return !needsWrapping(task) ? task : value -> {
      try (Scope scope = enter()) {
        task.accept(value);
      }
    };
  }

  /** As for a {@code Runnable}. */
  public <T, U> BiConsumer<T, U> wrapBiConsumer(BiConsumer<T, U> task) {
    return !needsWrapping(task) ? task : (first, second) -> {
      try (Scope scope = enter()) {
        task.accept(first, second);
      }
    };
  }

  /** Call it only while recording. */
  static Span begin(int region) {
    AtomicLong parent = CurrentSpan.get();
    long id = Backends.get().beginSpan(parent != null ? idOf(parent) : 0, region);
    return id != 0 ? new OwnHandle(id).span : NOT_RECORDED;
  }

  private void endAfter(Throwable failure) {
    if (failure != null) {
      boolean isWrapped = failure instanceof CompletionException && failure.getCause() != null;
      attribute("error", (isWrapped ? failure.getCause() : failure).getClass().getName());
    }
    end();
  }

  private static boolean needsWrapping(Object task) {
    return task != null && Backends.isStarted();
  }

  private static long idOf(AtomicLong handle) {
    long id = handle.get();
    return id != 0 ? id | Long.MIN_VALUE : 0;
  }
}
