package io.extraesdk.agent.internal;

import io.extraesdk.Scope;
import io.extraesdk.internal.CurrentSpan;
import io.extraesdk.internal.ThreadState;
import java.util.function.BiConsumer;

/** A stretch of a thread's work for a {@link SpanCall}. It is a token of {@link Hook#finish}, which ends it. */
class Work implements BiConsumer<Object, Throwable> {
  private static final ThreadLocal<Work> INNERMOST = new ThreadLocal<>();

  private final Work outer = INNERMOST.get();
  private final long[] state = ThreadState.current();
  private final long formerState = state[ThreadState.IS_SKIPPING];
  private SpanCall call;
  private Scope scope;
  private Object current;

  /** The call that the thread works for, or null. There is none while it works for a span of the program's own. */
  static SpanCall currentCall() {
    Work work = INNERMOST.get();
    return work != null && work.current == CurrentSpan.get() ? work.call : null;
  }

  final void enter(SpanCall entered) {
    call = entered;
    scope = entered.span().enter();
    current = CurrentSpan.get();
    INNERMOST.set(this);
    state[ThreadState.IS_SKIPPING] = ThreadState.IN_SPANS_METHOD;
  }

  /** What the coroutines that are made from now on belong to. */
  final void setCall(SpanCall owner) {
    call = owner;
  }

  @Override
  public void accept(Object result, Throwable failure) {
    state[ThreadState.IS_SKIPPING] = formerState;
    INNERMOST.set(outer);
    scope.close();
  }
}
