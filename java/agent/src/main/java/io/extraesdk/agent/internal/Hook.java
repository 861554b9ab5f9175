package io.extraesdk.agent.internal;

import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;

/**
 * All that instrumented code calls. {@link BootHook} copies it into {@code java.lang}, so it may mention only the
 * JDK's types. Nothing gets out of it: with a full stack or heap the call goes untraced, and is counted.
 *
 * <p>A beginning needs more stack than its end, so a StackOverflowError never parts the two.
 */
public final class Hook {
  /** The number of a site that records nothing. */
  static final int NO_SITE = 0;

  // Set before any class is instrumented.
  private static IntUnaryOperator methods;
  private static ToIntFunction<Throwable> exceptions;
  private static IntConsumer exits;
  private static IntFunction<Object> spans;
  // Null until the first method that returns a future, or the first span, is called.
  private static volatile Consumer<Object> completions;
  private static volatile UnaryOperator<Executor> executors;
  private static volatile BiFunction<Object, Boolean, Object> functions;
  private static volatile Consumer<Object> creations;
  private static volatile BiFunction<Object, Object, Object> resumptions;
  // A plain field, because there may be no room for a call. Races can only make it too low.
  private static int missedCalls;

  private Hook() {}

  public static void connect(IntUnaryOperator onMethod, ToIntFunction<Throwable> onException, IntConsumer onExit,
      IntFunction<Object> onSpan) {
    methods = onMethod;
    exceptions = onException;
    exits = onExit;
    spans = onSpan;
  }

  public static void connectFutures(Consumer<Object> onCompletion, UnaryOperator<Executor> onStage,
      BiFunction<Object, Boolean, Object> onFunction) {
    functions = onFunction;
    executors = onStage;
    completions = onCompletion;
  }

  public static void connectCoroutines(Consumer<Object> onCreation, BiFunction<Object, Object, Object> onResumption) {
    resumptions = onResumption;
    creations = onCreation;
  }

  public static int missedCalls() {
    return missedCalls;
  }

  /** Returns the token for {@link #leave}. */
  public static int enter(int site) {
    try {
      return enterWithReserve(site);
    } catch (VirtualMachineError | LinkageError noRoom) {
      missedCalls++;
      return 0;
    }
  }

  /** The same, for the constructors of Throwable. */
  public static int construct(Throwable exception) {
    try {
      enterWithReserve(NO_SITE);
      return exceptions.applyAsInt(exception);
    } catch (VirtualMachineError | LinkageError noRoom) {
      missedCalls++;
      return 0;
    }
  }

  public static void leave(int token) {
    try {
      if (token != 0) {
        exits.accept(token);
      }
    } catch (VirtualMachineError | LinkageError noRoom) {
      return;
    }
  }

  /** Begins a span, and the thread's work for it. Returns the token for {@link #finish}, which may be null. */
  public static Object begin(int site) {
    try {
      enterWithReserve(NO_SITE);
      return spans.apply(site);
    } catch (VirtualMachineError | LinkageError noRoom) {
      missedCalls++;
      return null;
    }
  }

  /** Takes the continuation that a suspend function was given, and returns the one that it is to use. */
  @SuppressWarnings("unchecked")
  public static Object suspendable(Object continuation, Object token) {
    try {
      return token == null ? continuation : ((UnaryOperator<Object>) token).apply(continuation);
    } catch (VirtualMachineError | LinkageError noRoom) {
      return continuation;
    }
  }

  /** The method returns {@code result}, or throws {@code failure}. */
  @SuppressWarnings("unchecked")
  public static void finish(Object result, Throwable failure, Object token) {
    try {
      if (token != null) {
        ((BiConsumer<Object, Throwable>) token).accept(result, failure);
      }
    } catch (VirtualMachineError | LinkageError noRoom) {
      return;
    }
  }

  /** A CompletableFuture has its result, and has not yet run what depends on it. */
  public static void completed(Object future) {
    try {
      if (completions != null) {
        completions.accept(future);
      }
    } catch (VirtualMachineError | LinkageError noRoom) {
      return;
    }
  }

  /** A stage is added to a CompletableFuture. Takes its executor, which may be null, and returns the one to use. */
  public static Executor stage(Executor executor) {
    try {
      return executor != null && executors != null ? executors.apply(executor) : executor;
    } catch (VirtualMachineError | LinkageError noRoom) {
      return executor;
    }
  }

  /** The same for the stage's function. */
  public static Object stageFunction(Object function, boolean isBiFunction) {
    try {
      return function != null && functions != null ? functions.apply(function, isBiFunction) : function;
    } catch (VirtualMachineError | LinkageError noRoom) {
      return function;
    }
  }

  /** A frame of a coroutine is being constructed. */
  public static void created(Object frame) {
    try {
      if (creations != null) {
        creations.accept(frame);
      }
    } catch (VirtualMachineError | LinkageError noRoom) {
      return;
    }
  }

  /** A continuation is about to run. Returns the token for {@link #finish}, which may be null. */
  public static Object resume(Object continuation, Object outcome) {
    try {
      if (resumptions == null) {
        return null;
      }
      enterWithReserve(NO_SITE);
      return resumptions.apply(continuation, outcome);
    } catch (VirtualMachineError | LinkageError noRoom) {
      return null;
    }
  }

  // BootHook gives it a large frame. What records in several steps calls it first, to learn that all will fit.
  private static int enterWithReserve(int site) {
    return methods.applyAsInt(site);
  }
}
