import es.bsc.cepbatools.extrae.Wrapper;
import io.extraesdk.Counter;
import io.extraesdk.EnumType;
import io.extraesdk.EventType;
import io.extraesdk.Options;
import io.extraesdk.Region;
import io.extraesdk.Scope;
import io.extraesdk.Tracer;
import io.extraesdk.Track;
import java.io.File;
import java.io.FileOutputStream;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.concurrent.Callable;

/** Programs for test_loading.py. The first argument names one. */
public final class Loading {
  private Loading() {}

  public static void main(String[] arguments) throws Exception {
    Loading.class.getMethod(arguments[0]).invoke(null);
  }

  public static void work() {
    try (Scope scope = Tracer.region("work")) {
      Wrapper.Event(1000, Long.getLong("value", 1));
    }
  }

  public static void everyKindOfCall() throws Exception {
    try (Tracer tracer = Tracer.start(new Options().output("out.prv"))) {
      work();
      Wrapper.Init();
      Wrapper.defineEventType(1, "type", null, null);
      Wrapper.nEvent(new int[9], new long[9]);
      Wrapper.Comm(true, 1, 2, 3, 4);
      Wrapper.SetTaskID(Wrapper.GetTaskID() + Wrapper.GetNumThreads());
      Wrapper.resumeVirtualThread(1);
      Wrapper.Fini();
      EnumType.of(Thread.State.class).set(Thread.State.NEW);
      Counter.named("counter").set(0.5);
      Track.named("track").endFlow(Tracer.beginFlow(), 0);
      Tracer.mark("mark", "key", 1);
      Tracer.enable("category", true);
      Tracer.span("category", "span").attribute("key", 0.5).enter().attribute("key", "text").close();
      Tracer.pause();
      Tracer.resume();
      Tracer.flush();
      Callable<String> task = () -> "ran " + Tracer.isRecording() + " " + tracer.stop();
      System.out.print(Tracer.wrap(task).call());
    }
  }

  static URLClassLoader newLoader() throws Exception {
    String[] paths = System.getProperty("java.class.path").split(File.pathSeparator);
    return new URLClassLoader(new URL[] {new File(paths[0]).toURI().toURL(), new File(paths[1]).toURI().toURL()}, null);
  }

  public static void staysOff() throws Exception {
    Wrapper.Init();
    defineEarly().run();
    Tracer.wrap(Loading::work).run();
    Tracer.enable("io", false);
    try (Scope scope = Tracer.span("io", "span").attribute("key", 1).enter()) {
      Tracer.attribute("key", Region.named("io", "flush").isRecording());
    }
    Wrapper.Fini();
    String maps = new String(Files.readAllBytes(Paths.get("/proc/self/maps")), "ISO-8859-1");
    boolean knowsPid = new File("/proc/self").getCanonicalPath().equals("/proc/" + Wrapper.GetPID());
    System.out.print(EventType.named("Phase").number() + " " + knowsPid + " " + maps.contains("libextrae"));
  }

  // Returns what uses the definitions.
  private static Runnable defineEarly() {
    Region region = Region.named("early", "Early.java", 7);
    int phase = EventType.named("Phase").label(1, "load").number();
    EnumType<Thread.State> state = EnumType.of(Thread.State.class);
    Counter heap = Counter.named("Heap", "bytes");
    Track queue = Track.named("queue");
    Wrapper.defineEventType(2000, "Step", new long[] {1}, new String[] {"first"});
    Wrapper.registerFunctionAddres(77, "solve", "Solver.java", 12);
    for (int call = 0; call < 1000; call++) {
      work();
    }
    return () -> {
      region.enter().close();
      Tracer.event(phase, 1);
      state.set(Thread.State.NEW);
      heap.set(5);
      Wrapper.Event(2000, 1);
      Wrapper.functionEventFromAddress(77);
      Wrapper.functionEventFromAddress(0);
      Tracer.event(phase, 0, state.number(), 0, 2000, 0);
      queue.span(region, System.nanoTime() + 1_000_000, System.nanoTime() + 2_000_000);
    };
  }

  public static void inSession(Runnable work) {
    try (Tracer tracer = Tracer.start(new Options().output("out.pftrace"))) {
      work.run();
    }
  }

  public static void startsLate() {
    inSession(defineEarly());
  }

  public static void anotherLoaderStartsLate() throws Exception {
    Runnable work = defineEarly();
    newLoader().loadClass("Loading").getMethod("inSession", Runnable.class).invoke(null, work);
  }

  public static void nativeBetween() {
    work();
    nativeFirst();
  }

  public static void nativeMuchLater() {
    defineEarly();
    nativeFirst();
  }

  // The loaders are closed and dropped before the trace is written, as a plugin's are.
  public static void twoLoaders() throws Exception {
    for (int value = 1; value <= 2; value++) {
      System.setProperty("value", Integer.toString(value));
      try (URLClassLoader loader = newLoader()) {
        loader.loadClass("Loading").getMethod("work").invoke(null);
      }
    }
    System.gc();
  }

  public static void nativeFirst() {
    System.load(System.getProperty("library"));
    work();
  }

  /** Calls the method in a class loader of its own, and prints whether that can then be collected. */
  static void printWhetherUnloaded(String type, String method) throws Exception {
    URLClassLoader loader = newLoader();
    loader.loadClass(type).getMethod(method).invoke(null);
    loader.close();
    WeakReference<ClassLoader> reference = new WeakReference<>(loader);
    loader = null;
    for (int attempt = 0; attempt < 200 && reference.get() != null; attempt++) {
      System.gc();
      Thread.sleep(20);
    }
    System.out.print(reference.get() == null);
  }

  public static void javaFirst() {
    work();
    System.load(System.getProperty("library"));
  }

  @SuppressWarnings("removal")
  public static void lateSecurityManager() {
    work();
    System.setSecurityManager(new SecurityManager());
    System.out.print(Tracer.start(new Options().output("late.prv")).stop());
  }

  public static void workBesideOwnFile() throws Exception {
    try (FileOutputStream own = new FileOutputStream("own")) {
      work();
      boolean hasTakenStderr = new File("/proc/self/fd/2").getCanonicalPath().endsWith("/own");
      own.write((hasTakenStderr ? "descriptor 2" : "another descriptor").getBytes("UTF-8"));
    }
  }

  public static void halt() {
    work();
    Runtime.getRuntime().halt(3);
  }
}
