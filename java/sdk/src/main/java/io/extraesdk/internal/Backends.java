package io.extraesdk.internal;

import io.extraesdk.internal.pure.JavaBackend;
import java.nio.ByteBuffer;

/**
 * Holds the back end of this copy of the SDK. None is loaded until something turns tracing on, so that an untraced
 * program unpacks nothing and draws no warning from the JVM. Once one is loaded it stays, except that one in
 * Java alone whose run has ended gives way to another copy's.
 */
public final class Backends {
  private static final int OFF = 0;
  // Off, and FLAG is there to be read.
  private static final int WATCHING = 1;
  private static final int LOADED = 2;
  // Loaded, but the other copies cannot find it, so one of them may offer its own.
  private static final int WITHDRAWN = 3;

  private static final Definitions EARLY = new Definitions();
  private static final ByteBuffer FLAG;
  // Reading it first also keeps the compiler from moving the read of a gate out of a loop.
  private static volatile int state = OFF;
  // The lock of Copies guards these.
  private static Backend chosen;
  private static Backend joined;
  private static boolean isLoading;

  /** A constant lets the compiler inline the back end's methods without testing its class. */
  private static final class Loaded {
    private static final Backend BACKEND = chosen;
  }

  static {
    synchronized (Copies.LOCK) {
      VirtualThreads.isCurrent(); // its first call makes an exception before JDK 19
      // Before the first look, so that no runtime comes unnoticed in between.
      FLAG = Copies.hasBackend() || Settings.mayTurnTracingOn() ? ByteBuffer.allocate(1) : MappedRuntime.mapFlag();
      if (!loadIfWanted()) {
        state = WATCHING;
        Misspellings.report();
      }
    }
  }

  private Backends() {}

  /** False while tracing is off or paused. */
  public static boolean isOpen() {
    int now = state;
    if (now == LOADED) {
      return get().isOpen();
    }
    return (now == WATCHING && FLAG.get(0) != 0 || Copies.hasBackend()) && look() && get().isOpen();
  }

  /** Whether a run is going on, paused or not. Unlike {@link #isOpen} it looks for no back end. */
  public static boolean isStarted() {
    return state == LOADED && get().isStarted();
  }

  public static boolean isLoaded() {
    return state == LOADED || Copies.hasBackend() && load() || state == WITHDRAWN;
  }

  /** Call it only once one is loaded, which {@link #isOpen} implies. */
  public static Backend get() {
    return Loaded.BACKEND instanceof JavaBackend && joined != null ? joined : Loaded.BACKEND;
  }

  public static Definer definer() {
    return isLoaded() ? get() : EARLY;
  }

  /** Whether the loaded one is the native runtime, whose shim also serves the agent. */
  public static boolean isNative() {
    return isLoaded() && get() instanceof NativeBackend;
  }

  /** Loads one if the settings may turn tracing on, or the process has one already. Returns whether one is loaded. */
  public static boolean loadIfWanted() {
    return isLoaded() || (Settings.mayTurnTracingOn() || MappedRuntime.isPresent()) && load();
  }

  /** Loads one whatever the settings say. It fails only if the stack or the heap is full, or the jar is damaged. */
  public static boolean load() {
    synchronized (Copies.LOCK) {
      // The JDK may call the program back meanwhile, and the program may record.
      if (state != LOADED && !isLoading) {
        isLoading = true;
        try {
          if (state == WITHDRAWN) {
            joinOrOffer();
          } else {
            chosen = chosen != null ? chosen : choose();
            EARLY.handOver(Loaded.BACKEND);
            Loaded.BACKEND.applySettings();
            // A class that first meets a full stack could never be used.
            ThreadState.current();
            CurrentSpan.get();
          }
          state = Copies.isWithdrawn() ? WITHDRAWN : LOADED;
          MappedRuntime.closeFlag();
        } catch (VirtualMachineError noRoom) {
          return false;
        } catch (LinkageError | RuntimeException failure) {
          Stderr.warn("tracing is off, because the SDK cannot start: " + failure);
        } finally {
          isLoading = false;
        }
      }
      return state >= LOADED;
    }
  }

  static void awaitOffer() {
    state = WITHDRAWN;
  }

  private static void joinOrOffer() {
    Backend shared = Copies.sharedBackend();
    if (shared == null) {
      Copies.offer(chosen);
    } else {
      shared.epoch(); // takes the offer
      ((Definitions) chosen).handOver(shared);
      joined = shared;
      Category.forgetGates();
      Attributes.forgetKeys();
    }
  }

  private static Backend choose() {
    Backend shared = Copies.sharedBackend();
    if (shared != null) {
      return shared;
    }
    String choice = Settings.get(Settings.BACKEND);
    if (choice.equals("java")) {
      return new JavaBackend("extrae.backend is java", true);
    }
    if (!choice.isEmpty() && !choice.equals("native")) {
      Stderr.warn("ignoring extrae.backend=" + choice + ": it must be java or native");
    }
    if (!Bundle.platform().startsWith("linux-")) {
      return new JavaBackend("there is no native library for " + Bundle.platform(), true);
    }
    String failure = Loader.load();
    if (failure != null) {
      return new JavaBackend("the native library cannot be loaded: " + failure, false);
    }
    Copies.announce();
    return new NativeBackend();
  }

  private static boolean look() {
    try {
      synchronized (Copies.LOCK) {
        return isLoaded() || state == WATCHING && FLAG.get(0) != 0 && load();
      }
    } catch (VirtualMachineError noRoom) {
      return false;
    }
  }
}
