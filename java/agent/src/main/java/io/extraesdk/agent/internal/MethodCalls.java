package io.extraesdk.agent.internal;

import io.extraesdk.internal.Copies;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;

/**
 * What {@link Hook} calls for regions, user functions and exceptions. A token is the site's number and what its
 * {@code enter} returned, so nothing is kept for the thread.
 */
final class MethodCalls implements IntUnaryOperator, ToIntFunction<Throwable>, IntConsumer {
  private static final int ENTRY_MASK = (1 << Site.ENTRY_BITS) - 1;

  private final Sites sites;
  private final boolean isNative;

  /** In Java alone any record may run the program's code, and with the native runtime only a site's first. */
  MethodCalls(Sites sites, boolean isNative) {
    this.sites = sites;
    this.isNative = isNative;
    OwnWork.end(OwnWork.begin()); // loads the classes now, rather than on a stack that may be nearly full
  }

  @Override
  public int applyAsInt(int number) {
    Site site = sites.get(number);
    if (site == null) {
      return 0;
    }
    if (site.isLinked()) {
      return tokenOf(number, site.enter());
    }
    return sites.isStarted() ? enterAsOwnWork(number, null) : 0;
  }

  @Override
  public int applyAsInt(Throwable exception) {
    return enterAsOwnWork(Hook.NO_SITE, exception);
  }

  @Override
  public void accept(int token) {
    Site site = sites.get(token >>> Site.ENTRY_BITS);
    if (site.isLinked()) {
      site.leave(token & ENTRY_MASK);
    } else {
      leaveAsOwnWork(site, token & ENTRY_MASK);
    }
  }

  private int enterAsOwnWork(int method, Throwable exception) {
    OwnWork work = OwnWork.begin();
    try {
      if (work == null || exception != null && isOfTheSdk(exception)) {
        return 0;
      }
      int number = exception == null ? method : sites.ofException(exception.getClass().getName());
      return tokenOf(number, sites.get(number).enter());
    } finally {
      OwnWork.end(work);
    }
  }

  private void leaveAsOwnWork(Site site, int entry) {
    OwnWork work = OwnWork.begin();
    try {
      site.leave(entry);
      if (isNative) {
        site.setLinked();
      }
    } finally {
      OwnWork.end(work);
    }
  }

  private static int tokenOf(int number, int entry) {
    return entry == 0 ? 0 : number << Site.ENTRY_BITS | entry;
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
}
