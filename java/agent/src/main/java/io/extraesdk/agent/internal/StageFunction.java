package io.extraesdk.agent.internal;

import io.extraesdk.Scope;
import io.extraesdk.Span;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The function of a stage such as {@code thenApply}. Whichever thread runs it works for the span that was current when
 * the stage was added, or for none. These are no lambdas, since linking one needs much stack.
 */
@SuppressWarnings("unchecked")
class StageFunction {
  private final Span span = Span.current();

  /** The result has the function's own interface. */
  static Object around(Object function, boolean isBiFunction) {
    return isBiFunction ? new OfTwo((BiFunction<Object, Object, Object>) function) : new Other(function);
  }

  /** Null if there is nothing to leave. */
  final Scope enter() {
    try {
      return span != Span.none() || Span.current() != span ? span.enter() : null;
    } catch (VirtualMachineError | LinkageError noRoom) {
      return null;
    }
  }

  // No class can be both this and a Function.
  private static final class OfTwo extends StageFunction implements BiFunction<Object, Object, Object> {
    private final BiFunction<Object, Object, Object> function;

    OfTwo(BiFunction<Object, Object, Object> function) {
      this.function = function;
    }

    @Override
    public Object apply(Object first, Object second) {
      try (Scope scope = enter()) {
        return function.apply(first, second);
      }
    }
  }

  private static final class Other extends StageFunction
      implements Runnable, Function<Object, Object>, Consumer<Object>, BiConsumer<Object, Object> {
    private final Object function;

    Other(Object function) {
      this.function = function;
    }

    @Override
    public void run() {
      try (Scope scope = enter()) {
        ((Runnable) function).run();
      }
    }

    @Override
    public Object apply(Object value) {
      try (Scope scope = enter()) {
        return ((Function<Object, Object>) function).apply(value);
      }
    }

    @Override
    public void accept(Object value) {
      try (Scope scope = enter()) {
        ((Consumer<Object>) function).accept(value);
      }
    }

    @Override
    public void accept(Object first, Object second) {
      try (Scope scope = enter()) {
        ((BiConsumer<Object, Object>) function).accept(first, second);
      }
    }
  }
}
