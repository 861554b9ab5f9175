package io.extraesdk;

import java.util.concurrent.Callable;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;

/** A task counts as queued from when it is due. One that repeats would outlive any span, and so works for none. */
final class TracedScheduledExecutorService extends TracedExecutorService implements ScheduledExecutorService {
  private final Region region;
  private final ScheduledExecutorService service;

  TracedScheduledExecutorService(Region region, ScheduledExecutorService service) {
    super(region, service);
    this.region = region;
    this.service = service;
  }

  @Override
  public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
    return service.schedule(Handoff.delayed(Handoff.of(region, task), delay, unit), delay, unit);
  }

  @Override
  public <V> ScheduledFuture<V> schedule(Callable<V> task, long delay, TimeUnit unit) {
    return service.schedule(Handoff.delayed(Handoff.of(region, task), delay, unit), delay, unit);
  }

  @Override
  public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, long delay, long period, TimeUnit unit) {
    return service.scheduleAtFixedRate(repeated(task, delay, unit), delay, period, unit);
  }

  @Override
  public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, long delay, long pause, TimeUnit unit) {
    return service.scheduleWithFixedDelay(repeated(task, delay, unit), delay, pause, unit);
  }

  private Runnable repeated(Runnable task, long delay, TimeUnit unit) {
    return Handoff.delayed(Handoff.of(region, Span.NONE, task), delay, unit);
  }
}
