import es.bsc.cepbatools.extrae.Wrapper;
import io.extraesdk.Counter;
import io.extraesdk.EnumType;
import io.extraesdk.Options;
import io.extraesdk.Scope;
import io.extraesdk.Tracer;
import io.extraesdk.Track;
import java.io.File;
import java.io.FileOutputStream;
import java.net.URL;
import java.net.URLClassLoader;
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
      Tracer.mark("mark");
      Tracer.pause();
      Tracer.resume();
      Tracer.flush();
      Callable<String> task = () -> "ran " + Tracer.isRecording() + " " + tracer.stop();
      System.out.print(Tracer.wrap(task).call());
    }
  }

  // The loaders are closed and dropped before the trace is written, as a plugin's are.
  public static void twoLoaders() throws Exception {
    String[] paths = System.getProperty("java.class.path").split(":");
    URL[] jars = {new File(paths[0]).toURI().toURL(), new File(paths[1]).toURI().toURL()};
    for (int value = 1; value <= 2; value++) {
      System.setProperty("value", Integer.toString(value));
      try (URLClassLoader loader = new URLClassLoader(jars, null)) {
        loader.loadClass("Loading").getMethod("work").invoke(null);
      }
    }
    System.gc();
  }

  public static void nativeFirst() {
    System.load(System.getProperty("library"));
    work();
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
