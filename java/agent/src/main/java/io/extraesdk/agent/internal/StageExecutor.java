package io.extraesdk.agent.internal;

import io.extraesdk.internal.CurrentSpan;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The executor of a stage such as {@code thenApplyAsync}. The stage is submitted by whichever thread completes the one
 * before it, so this lets a wrapped executor see the span that was current when the stage was added.
 */
final class StageExecutor implements Executor {
  private static final AtomicLong NO_SPAN = new AtomicLong();

  private final Executor executor;
  private final AtomicLong span;

  private StageExecutor(Executor executor, AtomicLong span) {
    this.executor = executor;
    this.span = span;
  }

  static Executor around(Executor executor) {
    AtomicLong span = CurrentSpan.get();
    return new StageExecutor(executor, span != null ? span : NO_SPAN);
  }

  @Override
  public void execute(Runnable stage) {
    if (span == NO_SPAN && CurrentSpan.get() == null) {
      executor.execute(stage);
      return;
    }
    Object[] entry = CurrentSpan.entryFor(span, null);
    CurrentSpan.enter(entry);
    try {
      executor.execute(stage);
    } finally {
      CurrentSpan.leave(entry);
    }
  }
}
