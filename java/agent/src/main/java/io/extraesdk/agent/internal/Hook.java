package io.extraesdk.agent.internal;

import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;

/**
 * All that instrumented code calls. {@link BootHook} copies it into {@code java.lang}, so it may mention only the
 * JDK's types. Nothing gets out of it: with a full stack or heap the call goes untraced, and is counted.
 */
public final class Hook {
  // Set before any class is instrumented.
  private static IntUnaryOperator methods;
  private static ToIntFunction<Throwable> exceptions;
  private static IntConsumer exits;
  // A plain field, because there may be no room for a call. Races can only make it too low.
  private static int missedCalls;

  private Hook() {}

  public static void connect(IntUnaryOperator onMethod, ToIntFunction<Throwable> onException, IntConsumer onExit) {
    methods = onMethod;
    exceptions = onException;
    exits = onExit;
  }

  public static int missedCalls() {
    return missedCalls;
  }

  /** Returns the token for {@link #leave}. */
  public static int enter(int site) {
    try {
      return methods.applyAsInt(site);
    } catch (VirtualMachineError | LinkageError noRoom) {
      missedCalls++;
      return 0;
    }
  }

  /** The same, for the constructors of Throwable. */
  public static int construct(Throwable exception) {
    try {
      return exceptions.applyAsInt(exception);
    } catch (VirtualMachineError | LinkageError noRoom) {
      missedCalls++;
      return 0;
    }
  }

  /** May be called twice with one token. */
  public static void leave(int token) {
    if (token == 0) {
      return;
    }
    try {
      exits.accept(token);
    } catch (VirtualMachineError | LinkageError noRoom) {
      return; // the next traced caller to return closes this call too
    }
  }
}
