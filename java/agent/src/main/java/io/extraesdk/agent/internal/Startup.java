package io.extraesdk.agent.internal;

import io.extraesdk.Tracer;
import io.extraesdk.internal.Backends;
import io.extraesdk.internal.Settings;
import io.extraesdk.internal.Stderr;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Puts the agent's parts together, inside its private class loader. */
public final class Startup {
  private static final Warnings STDERR = new Warnings() {
    @Override
    public void warn(String problem) {
      Stderr.warn(problem);
    }
  };

  /**
   * Recording would otherwise load these on a stack that may be full, where a class can fail for good and the JVM
   * prints an assertion. The JDK's are those that reading a ByteBuffer may need, in one release or another.
   */
  private static final String[] LOADED_EARLY = {"io.extraesdk.internal.VirtualThreads",
      "io.extraesdk.internal.ThreadState", "io.extraesdk.internal.Category",
      "jdk.internal.misc.ScopedMemoryAccess$Scope$ScopedAccessError",
      "jdk.internal.misc.ScopedMemoryAccess$ScopedAccessError", "jdk.internal.foreign.MemorySessionImpl"};

  private Startup() {}

  public static void run(String text, Instrumentation instrumentation)
      throws IOException, ReflectiveOperationException {
    Options options = new Options(text);
    // The SDK reads its properties as it loads, so even warnings wait until after this.
    for (Map.Entry<String, String> setting : options.settings().entrySet()) {
      System.setProperty("extrae." + setting.getKey(), setting.getValue());
    }
    for (String problem : options.problems()) {
      STDERR.warn(problem);
    }
    if (options.isOn("always") ? Backends.load() : Backends.isLoaded() && isTracingAskedFor()) {
      instrument(options, instrumentation);
    } else if (!Settings.isNo(Backends.isLoaded() ? setting("on") : Settings.get("on"))) {
      STDERR.warn("tracing is off, so the agent does nothing; give it output=trace.pftrace to record,"
          + " or set EXTRAE_ON=0 to hide this line");
    }
  }

  // A program may be told to start tracing only at its own Init, and by then its classes have loaded.
  private static boolean isTracingAskedFor() {
    return Tracer.isRecording() || !setting("skip_auto_library_initialize").isEmpty()
        && (Settings.isYes(setting("on")) || !setting("output").isEmpty() || !setting("config_file").isEmpty());
  }

  private static String setting(String name) {
    return Backends.get().setting(name);
  }

  private static void instrument(Options options, Instrumentation instrumentation)
      throws IOException, ReflectiveOperationException {
    loadEarly(LOADED_EARLY);
    Selection selection = new Selection(options, listedFunctions(options));
    Omissions omissions = new Omissions();
    Sites sites = new Sites(new RecordingSites());
    MethodCalls calls = new MethodCalls(sites, Backends.isNative());
    BootHook hook = new BootHook(instrumentation);
    hook.call("connect", calls, calls, calls, new SpanCalls(sites, hook, omissions, instrumentation));
    watch(options, new ExitReport(selection, omissions, hook, STDERR));
    boolean showsExceptions = options.isOn("exceptions");
    instrumentation.addTransformer(new Transformer(selection, sites, hook, omissions, showsExceptions), true);
    if (showsExceptions) {
      if (Backends.isNative()) {
        Jvm.defineExceptionType();
      }
      try {
        instrumentation.retransformClasses(Throwable.class);
      } catch (UnmodifiableClassException | LinkageError | UnsupportedOperationException refused) {
        STDERR.warn("exceptions are not traced, because this JVM refuses a change to Throwable: " + refused);
      }
    }
  }

  private static void watch(Options options, Runnable atExit) {
    if (!Backends.isNative()) {
      Runtime.getRuntime().addShutdownHook(new Thread(atExit, "extrae-agent"));
      if (options.isAskedFor("gc") || options.isAskedFor("threads")) {
        STDERR.warn("collections and threads' lives are not shown when recording in Java alone");
      }
    } else if (!Jvm.watch(options.isOn("gc"), options.isOn("threads"), atExit)) {
      STDERR.warn("this JVM refuses JVMTI events, so collections and threads' lives may be missing");
    }
  }

  /** Takes classes that recording would otherwise load on a stack that may be full. */
  static void loadEarly(String... names) {
    for (String name : names) {
      try {
        Class.forName(name);
      } catch (ClassNotFoundException notInThisJdk) {
        continue;
      }
    }
  }

  private static List<String> listedFunctions(Options options) {
    List<String> paths = new ArrayList<>(options.values("list"));
    String configured = setting("functions");
    if (!configured.isEmpty()) {
      paths.add(configured);
    }
    List<String> patterns = new ArrayList<>();
    for (String path : paths) {
      Collections.addAll(patterns, Backends.get().functionList(path));
    }
    return patterns;
  }
}
