package io.extraesdk.agent.internal;

import io.extraesdk.Tracer;
import io.extraesdk.internal.Backends;
import io.extraesdk.internal.Calls;
import io.extraesdk.internal.VirtualThreads;

/**
 * The sites that write to the trace. Each is defined at its first call, so the trace lists only what ran. Threads
 * may race to that, since defining twice is harmless.
 */
final class RecordingSites implements Sites.Factory {
  /** User functions are known by address. No code lies here, and programs that invent addresses count from 0. */
  private static final long FIRST_ADDRESS = 0x4A00_0000_0000_0000L;

  @Override
  public Site region(String name, String file, int line) {
    return new Region(name, file, line);
  }

  @Override
  public Site userFunction(int number, String name, String file, int line) {
    return new UserFunction(FIRST_ADDRESS + number, name, file, line);
  }

  @Override
  public Site exception(String className) {
    Region region = new Region("new " + className, "", 0);
    return Backends.isNative() ? new NewException(region) : region;
  }

  private static final class Region implements Site {
    private final String name;
    private final String file;
    private final int line;
    private int region;

    Region(String name, String file, int line) {
      this.name = name;
      this.file = file;
      this.line = line;
    }

    @Override
    public boolean enter() {
      if (region == 0) {
        region = Calls.defineRegion(name, file, line);
      }
      return Calls.enter(region);
    }

    @Override
    public void leave() {
      Calls.leave(region);
    }
  }

  private static final class UserFunction implements Site {
    private final long address;
    private final String name;
    private final String file;
    private final int line;
    private boolean isDefined;

    UserFunction(long address, String name, String file, int line) {
      this.address = address;
      this.name = name;
      this.file = file;
      this.line = line;
    }

    @Override
    public boolean enter() {
      if (!Tracer.isRecording()) {
        return false;
      }
      if (!isDefined) {
        Backends.get().defineFunction(address, name, file, line);
        isDefined = true;
      }
      return Backends.get().setFunction(VirtualThreads.track(), address);
    }

    @Override
    public void leave() {
      Backends.get().setFunction(VirtualThreads.track(), 0);
    }
  }

  /** Extrae's type has no room for the exception's class, so a region of the same extent names it. */
  private static final class NewException implements Site {
    private final Region region;

    NewException(Region region) {
      this.region = region;
    }

    @Override
    public boolean enter() {
      if (!region.enter()) {
        return false;
      }
      // A state belongs to a thread of the system, which a virtual thread may leave at any time.
      if (!VirtualThreads.isCurrent()) {
        Jvm.pushOthersState();
      }
      Jvm.setException(VirtualThreads.track(), 1);
      return true;
    }

    @Override
    public void leave() {
      Jvm.setException(VirtualThreads.track(), 0);
      if (!VirtualThreads.isCurrent()) {
        Jvm.popState();
      }
      region.leave();
    }
  }
}
