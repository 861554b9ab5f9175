package io.extraesdk.agent.internal;

import io.extraesdk.Span;
import java.lang.instrument.Instrumentation;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/** What {@link Hook} calls for suspend functions, and for methods that return a future. */
final class SpanCalls implements IntFunction<Object> {
  private final Sites sites;
  private final BootHook hook;
  private final Omissions omissions;
  private final Instrumentation instrumentation;
  // Both are made at their first use, so a program that has no such method pays nothing for them.
  private volatile Frames frames;
  private volatile Futures futures;

  SpanCalls(Sites sites, BootHook hook, Omissions omissions, Instrumentation instrumentation) {
    this.sites = sites;
    this.hook = hook;
    this.omissions = omissions;
    this.instrumentation = instrumentation;
  }

  @Override
  public Object apply(int number) {
    OwnWork own = sites.isStarted() ? OwnWork.begin() : null;
    if (own == null) {
      return null;
    }
    try {
      SpanSite site = sites.getSpan(number);
      if (frames == null || site.returnsFuture() && futures == null) {
        prepare(site);
      }
      return new Invocation(site);
    } finally {
      OwnWork.end(own);
    }
  }

  // A method that returns a future needs the frames too, since it may compute that in a coroutine.
  private synchronized void prepare(SpanSite site) {
    if (frames == null) {
      Startup.loadEarly("io.extraesdk.internal.Attributes", "io.extraesdk.internal.Attributes$Key",
          "java.util.concurrent.CompletionException");
      Frames made = new Frames(instrumentation);
      hook.call("connectCoroutines", made, made);
      frames = made;
    }
    if (site.returnsFuture() && futures == null) {
      Startup.loadEarly("io.extraesdk.agent.internal.StageFunction$OfTwo",
          "io.extraesdk.agent.internal.StageFunction$Other", "io.extraesdk.agent.internal.StageExecutor");
      Futures made = new Futures(instrumentation);
      hook.call("connectFutures", made, made, new StageFunctions());
      futures = made;
    }
  }

  private static final class StageFunctions implements BiFunction<Object, Boolean, Object> {
    @Override
    public Object apply(Object function, Boolean isBiFunction) {
      return StageFunction.around(function, isBiFunction);
    }
  }

  /** The work from the method's call until it returns or throws. */
  private final class Invocation extends Work implements UnaryOperator<Object> {
    private final SpanSite site;
    // Null if it is not recorded.
    private final SpanCall call;
    private boolean isAwaited;
    private Object caller;

    Invocation(SpanSite site) {
      this.site = site;
      SpanCall begun = new SpanCall(site.region().span());
      enter(begun);
      call = Span.current() == begun.span() ? begun : null;
      if (call == null) {
        // That stands for the span around this call, and takes no attribute.
        setCall(new SpanCall(Span.current()));
      }
    }

    @Override
    public Object apply(Object continuation) {
      Object replacement = call != null && continuation != null ? frames.await(continuation, call) : null;
      isAwaited = replacement != null;
      caller = replacement == continuation ? continuation : null;
      return isAwaited ? replacement : continuation;
    }

    @Override
    public void accept(Object result, Throwable failure) {
      super.accept(result, failure);
      if (call == null) {
        return;
      }
      if (site.returnsFuture() ? result == null : !Frames.isSuspended(result)) {
        if (caller != null) {
          frames.stopAwaiting(caller, call);
        }
        call.end(failure);
      } else if (site.returnsFuture()) {
        String refusal = futures.follow(result, call);
        if (refusal != null) {
          giveUp(refusal);
        }
      } else if (!isAwaited) {
        giveUp("the agent cannot reach its continuation; give this agent before any that uses Kotlin");
      }
    }

    private void giveUp(String reason) {
      call.span().attribute("unfollowed", true);
      call.end(null);
      omissions.addUnfollowed(reason, site.name());
    }
  }
}
