package io.extraesdk.agent.internal;

import io.extraesdk.internal.Copies;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;

/**
 * What {@link Hook} calls. A token is a depth in the thread's stack of open calls, and leaving closes everything
 * from there up. So the trace stays balanced when a stack overflow leaves no room to close the deepest calls.
 */
final class OpenCalls implements IntUnaryOperator, ToIntFunction<Throwable>, IntConsumer {
  private final Sites sites;
  private final ThreadLocal<Stack> stacks = new ThreadLocal<Stack>() {
    @Override
    protected Stack initialValue() {
      return new Stack();
    }
  };

  OpenCalls(Sites sites) {
    this.sites = sites;
    stacks.get(); // loads the classes now, rather than on a stack that may be nearly full
  }

  @Override
  public int applyAsInt(int site) {
    return enter(site, null);
  }

  @Override
  public int applyAsInt(Throwable exception) {
    return enter(0, exception);
  }

  @Override
  public void accept(int token) {
    Stack stack = stacks.get();
    stack.isBusy = true;
    try {
      while (stack.depth >= token) {
        stack.open[stack.depth - 1].leave();
        stack.depth--;
      }
    } finally {
      stack.isBusy = false;
    }
  }

  /** For the agent's last work, which is not the program's. */
  void ignoreThisThread() {
    stacks.get().isBusy = true;
  }

  private int enter(int number, Throwable exception) {
    Stack stack = stacks.get();
    if (stack.isBusy) {
      return 0;
    }
    stack.isBusy = true;
    try {
      if (exception != null && isOfTheSdk(exception)) {
        return 0;
      }
      Site site = exception == null ? sites.get(number) : sites.ofException(exception.getClass().getName());
      if (stack.depth == stack.open.length) {
        stack.open = Arrays.copyOf(stack.open, 2 * stack.depth);
      }
      if (!site.enter()) {
        return 0;
      }
      stack.open[stack.depth] = site;
      return ++stack.depth;
    } finally {
      stack.isBusy = false;
    }
  }

  // A copy of the SDK starts under that lock. Later the JDK makes these two as it loads and links the SDK's classes.
  private static boolean isOfTheSdk(Throwable exception) {
    if (Thread.holdsLock(Copies.LOCK)) {
      return true;
    }
    if (exception instanceof ClassNotFoundException || exception instanceof NoSuchMethodError) {
      for (StackTraceElement frame : new Throwable().getStackTrace()) {
        String name = frame.getClassName();
        if (!name.startsWith("java.") && !name.startsWith("jdk.") && !name.startsWith("sun.")
            && !name.startsWith("io.extraesdk.agent.")) {
          return name.startsWith("io.extraesdk.") || name.startsWith("es.bsc.cepbatools.extrae.");
        }
      }
    }
    return false;
  }

  private static final class Stack {
    private Site[] open = new Site[8];
    private int depth;
    /** Recording may itself make an exception, or call the program's security manager. Neither is traced. */
    private boolean isBusy;
  }
}
