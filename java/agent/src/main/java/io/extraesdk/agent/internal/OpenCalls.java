package io.extraesdk.agent.internal;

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
    return stacks.get().enter(sites.get(site));
  }

  @Override
  public int applyAsInt(Throwable exception) {
    return stacks.get().enterException(sites, exception);
  }

  @Override
  public void accept(int token) {
    stacks.get().leave(token);
  }

  private static final class Stack {
    private Site[] open = new Site[8];
    private int depth;
    private boolean isEnteringException;

    int enter(Site site) {
      if (depth == open.length) {
        open = Arrays.copyOf(open, 2 * depth);
      }
      if (!site.enter()) {
        return 0;
      }
      open[depth] = site;
      return ++depth;
    }

    // Recording an exception may itself make one, inside the JDK.
    int enterException(Sites sites, Throwable exception) {
      if (isEnteringException) {
        return 0;
      }
      isEnteringException = true;
      try {
        return enter(sites.ofException(exception.getClass().getName()));
      } finally {
        isEnteringException = false;
      }
    }

    void leave(int token) {
      while (depth >= token) {
        open[depth - 1].leave();
        depth--;
      }
    }
  }
}
