package io.extraesdk;

import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/** A task on its way to another thread, with its span, and the arrow that will end where it first runs. */
abstract class Handoff {
  private static final AtomicLongFieldUpdater<Handoff> FLOW = AtomicLongFieldUpdater.newUpdater(Handoff.class, "flow");

  private final Region region;
  private final Span span;
  private volatile long flow = Tracer.beginFlow();
  // A time of System.nanoTime. It means something only as long as there is a flow.
  private long due = flow != 0 ? System.nanoTime() : 0;

  private Handoff(Region region, Span span) {
    this.region = region;
    this.span = span;
  }

  // Null stays null, so that an executor refuses it as it would have.
  static Runnable of(Region region, Runnable task) {
    return of(region, Span.current(), task);
  }

  static Runnable of(Region region, Span span, Runnable task) {
    return task == null || task instanceof Handoff ? task : new OfRunnable(region, span, task);
  }

  static <T> Callable<T> of(Region region, Callable<T> task) {
    return task == null || task instanceof Handoff ? task : new OfCallable<>(region, task);
  }

  /** Call it before the wrapped task is submitted, which publishes the change. */
  static <T> T delayed(T task, long delay, TimeUnit unit) {
    if (task instanceof Handoff && ((Handoff) task).flow != 0 && unit != null) {
      ((Handoff) task).due = System.nanoTime() + Math.max(0, unit.toNanos(delay));
    }
    return task;
  }

  static Runnable unwrap(Runnable task) {
    return task instanceof OfRunnable ? ((OfRunnable) task).task : task;
  }

  final Scope enterSpan() {
    return span.enter();
  }

  // The arrow ends inside the region, so that viewers tie the two together.
  final Scope arrive() {
    long arrow = FLOW.getAndSet(this, 0);
    long queued = arrow != 0 ? System.nanoTime() - due : 0;
    Scope scope = region.enter();
    if (arrow != 0) {
      scope.setQueuedTime(Math.max(0, queued));
      Tracer.endFlow(arrow);
    }
    return scope;
  }

  private static final class OfRunnable extends Handoff implements Runnable {
    private final Runnable task;

    OfRunnable(Region region, Span span, Runnable task) {
      super(region, span);
      this.task = task;
    }

    @Override
    public void run() {
      try (Scope work = enterSpan(); Scope scope = arrive()) {
        task.run();
      }
    }

    @Override
    public String toString() {
      return task.toString();
    }
  }

  private static final class OfCallable<T> extends Handoff implements Callable<T> {
    private final Callable<T> task;

    OfCallable(Region region, Callable<T> task) {
      super(region, Span.current());
      this.task = task;
    }

    @Override
    public T call() throws Exception {
      try (Scope work = enterSpan(); Scope scope = arrive()) {
        return task.call();
      }
    }

    @Override
    public String toString() {
      return task.toString();
    }
  }
}
