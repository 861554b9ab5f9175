package io.extraesdk.agent.internal;

import io.extraesdk.Scope;
import io.extraesdk.Span;
import io.extraesdk.internal.CurrentSpan;
import java.util.function.BiConsumer;

/** A stretch of a thread's work for a {@link SpanCall}. It is a token of {@link Hook#finish}, which ends it. */
class Work implements BiConsumer<Object, Throwable> {
  private static final ThreadLocal<Work> INNERMOST = new ThreadLocal<>();

  private final Work outer = INNERMOST.get();
  private SpanCall call;
  private Scope scope;
  private Object current;

  /** The call that the thread works for, or null. There is none while it works for a span of the program's own. */
  static SpanCall currentCall() {
    Work work = INNERMOST.get();
    return work != null && work.current == CurrentSpan.get() ? work.call : null;
  }

  /** With null the thread works for no span. */
  final void enter(SpanCall entered) {
    call = entered;
    scope = (entered != null ? entered.span() : Span.none()).enter();
    current = CurrentSpan.get();
    INNERMOST.set(this);
  }

  /** What the coroutines that are made from now on belong to. */
  final void setCall(SpanCall owner) {
    call = owner;
  }

  @Override
  public void accept(Object result, Throwable failure) {
    INNERMOST.set(outer);
    scope.close();
  }
}
