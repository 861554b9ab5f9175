package io.extraesdk;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Passes every call on, with its tasks wrapped, so that the futures are the service's own. */
class TracedExecutorService implements ExecutorService {
  private final Region region;
  private final ExecutorService service;

  TracedExecutorService(Region region, ExecutorService service) {
    this.region = region;
    this.service = service;
  }

  @Override
  public void execute(Runnable task) {
    service.execute(Handoff.of(region, task));
  }

  @Override
  public Future<?> submit(Runnable task) {
    return service.submit(Handoff.of(region, task));
  }

  @Override
  public <T> Future<T> submit(Runnable task, T result) {
    return service.submit(Handoff.of(region, task), result);
  }

  @Override
  public <T> Future<T> submit(Callable<T> task) {
    return service.submit(Handoff.of(region, task));
  }

  @Override
  public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks) throws InterruptedException {
    return service.invokeAll(wrapAll(tasks));
  }

  @Override
  public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
      throws InterruptedException {
    return service.invokeAll(wrapAll(tasks), timeout, unit);
  }

  @Override
  public <T> T invokeAny(Collection<? extends Callable<T>> tasks) throws InterruptedException, ExecutionException {
    return service.invokeAny(wrapAll(tasks));
  }

  @Override
  public <T> T invokeAny(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    return service.invokeAny(wrapAll(tasks), timeout, unit);
  }

  @Override
  public void shutdown() {
    service.shutdown();
  }

  @Override
  public List<Runnable> shutdownNow() {
    List<Runnable> waiting = new ArrayList<>(service.shutdownNow());
    waiting.replaceAll(Handoff::unwrap);
    return waiting;
  }

  @Override
  public boolean isShutdown() {
    return service.isShutdown();
  }

  @Override
  public boolean isTerminated() {
    return service.isTerminated();
  }

  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
    return service.awaitTermination(timeout, unit);
  }

  /** From JDK 19 on this overrides the interface's method, which would wait for ever on the common pool. */
  public void close() {
    try {
      ((AutoCloseable) service).close();
    } catch (RuntimeException unchecked) {
      throw unchecked;
    } catch (Exception undeclared) {
      throw new IllegalStateException(undeclared);
    }
  }

  private <T> List<Callable<T>> wrapAll(Collection<? extends Callable<T>> tasks) {
    List<Callable<T>> wrapped = new ArrayList<>(tasks.size());
    for (Callable<T> task : tasks) {
      wrapped.add(Handoff.of(region, task));
    }
    return wrapped;
  }
}
