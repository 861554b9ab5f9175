package io.extraesdk;

import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/** A task on its way to another thread, with the arrow that will end where it first runs. */
abstract class Handoff {
  private static final AtomicLongFieldUpdater<Handoff> FLOW = AtomicLongFieldUpdater.newUpdater(Handoff.class, "flow");

  private final Region region;
  private volatile long flow = Tracer.beginFlow();

  private Handoff(Region region) {
    this.region = region;
  }

  // Null stays null, so that an executor refuses it as it would have.
  static Runnable of(Region region, Runnable task) {
    return task == null || task instanceof Handoff ? task : new OfRunnable(region, task);
  }

  static <T> Callable<T> of(Region region, Callable<T> task) {
    return task == null || task instanceof Handoff ? task : new OfCallable<>(region, task);
  }

  static Runnable unwrap(Runnable task) {
    return task instanceof OfRunnable ? ((OfRunnable) task).task : task;
  }

  // The arrow ends inside the region, so that viewers tie the two together.
  final Scope arrive() {
    Scope scope = region.enter();
    Tracer.endFlow(FLOW.getAndSet(this, 0));
    return scope;
  }

  private static final class OfRunnable extends Handoff implements Runnable {
    private final Runnable task;

    OfRunnable(Region region, Runnable task) {
      super(region);
      this.task = task;
    }

    @Override
    public void run() {
      try (Scope scope = arrive()) {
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
      super(region);
      this.task = task;
    }

    @Override
    public T call() throws Exception {
      try (Scope scope = arrive()) {
        return task.call();
      }
    }

    @Override
    public String toString() {
      return task.toString();
    }
  }
}
