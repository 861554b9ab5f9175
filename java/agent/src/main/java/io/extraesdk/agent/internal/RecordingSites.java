package io.extraesdk.agent.internal;

import io.extraesdk.internal.Backend;
import io.extraesdk.internal.Backends;
import io.extraesdk.internal.Calls;
import io.extraesdk.internal.Category;
import io.extraesdk.internal.ThreadState;
import io.extraesdk.internal.VirtualThreads;

/**
 * The sites that write to the trace. Each is defined at its first call, so the trace lists only what ran. Threads
 * may race to that, since defining twice is harmless.
 */
final class RecordingSites implements Sites.Factory {
  /** User functions are known by address. No code lies here, and programs that invent addresses count from 0. */
  private static final long FIRST_ADDRESS = 0x4A00_0000_0000_0000L;

  @Override
  public Site region(Sites.Label label) {
    return new Region(label);
  }

  @Override
  public Site userFunction(int number, Sites.Label label) {
    return new UserFunction(FIRST_ADDRESS + number, label);
  }

  @Override
  public Site exception(String className) {
    Region region = new Region(new Sites.Label(null, "new " + className, "", 0));
    return Backends.isNative() ? new NewException(region) : region;
  }

  @Override
  public boolean isStarted() {
    // Only the first notices a run that another copy of the SDK has started in Java alone.
    return Backends.isOpen() || Backends.isStarted();
  }

  /** Like a Scope, it keeps {@code Tracer.attribute} from the region around a call that is not recorded. */
  private static final class Region extends Site {
    private static final int RECORDED = 1;
    /** The entry's higher bits are then the thread's former state. */
    private static final int CHANGED_STATE = 2;
    private static final int STATE_SHIFT = 2;

    private final Sites.Label label;
    private final Category category;
    private int region;

    Region(Sites.Label label) {
      this.label = label;
      category = Category.named(label.category());
    }

    @Override
    int enter() {
      boolean isOn = Backends.isOpen() && (category == null || category.isOn());
      if (!isOn && !Backends.isStarted()) {
        return 0;
      }
      long[] state = ThreadState.current();
      if (isOn && region == 0) {
        region = Calls.defineRegion(label.category(), label.name(), label.file(), label.line());
      }
      int entry = isOn && Backends.get().enter(VirtualThreads.track(), Backend.NOW, 0, region) ? RECORDED : 0;
      // No call follows, so a StackOverflowError cannot lose a region that has begun.
      int former = (int) state[ThreadState.IS_SKIPPING];
      int wanted = entry == RECORDED ? 0 : 1;
      if (former == wanted) {
        return entry;
      }
      state[ThreadState.IS_SKIPPING] = wanted;
      return entry | CHANGED_STATE | former << STATE_SHIFT;
    }

    @Override
    void leave(int entry) {
      if ((entry & RECORDED) != 0) {
        Backends.get().leave(VirtualThreads.track(), Backend.NOW, 0, region);
      }
      if ((entry & CHANGED_STATE) != 0) {
        ThreadState.current()[ThreadState.IS_SKIPPING] = entry >> STATE_SHIFT;
      }
    }
  }

  private static final class UserFunction extends Site {
    private final long address;
    private final Sites.Label label;
    private final Category category;
    private boolean isDefined;

    UserFunction(long address, Sites.Label label) {
      this.address = address;
      this.label = label;
      category = Category.named(label.category());
    }

    @Override
    int enter() {
      if (!Backends.isOpen() || category != null && !category.isOn()) {
        return 0;
      }
      if (!isDefined) {
        Backends.get().defineFunction(address, label.name(), label.file(), label.line());
        isDefined = true;
      }
      return Backends.get().setFunction(VirtualThreads.track(), address) ? 1 : 0;
    }

    @Override
    void leave(int entry) {
      Backends.get().setFunction(VirtualThreads.track(), 0);
    }
  }

  /** Extrae's type has no room for the exception's class, so a region of the same extent names it. */
  private static final class NewException extends Site {
    private final Region region;

    NewException(Region region) {
      this.region = region;
    }

    @Override
    int enter() {
      int entry = region.enter();
      if ((entry & Region.RECORDED) != 0) {
        // A state belongs to a thread of the system, which a virtual thread may leave at any time.
        if (!VirtualThreads.isCurrent()) {
          Jvm.pushOthersState();
        }
        Jvm.setException(VirtualThreads.track(), 1);
      }
      return entry;
    }

    @Override
    void leave(int entry) {
      if ((entry & Region.RECORDED) != 0) {
        Jvm.setException(VirtualThreads.track(), 0);
        if (!VirtualThreads.isCurrent()) {
          Jvm.popState();
        }
      }
      region.leave(entry);
    }
  }
}
