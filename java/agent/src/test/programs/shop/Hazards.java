package shop;

import es.bsc.cepbatools.extrae.Wrapper;
import io.extraesdk.Region;
import io.extraesdk.Scope;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Situations in which an agent could harm its host. The argument names one. */
public final class Hazards {
  /** Like a plug-in container's: it passes on only the names that start with a prefix. */
  private static final class Isolating extends ClassLoader {
    private final String prefix;

    Isolating(String prefix) {
      this.prefix = prefix;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      if (!name.startsWith(prefix)) {
        throw new ClassNotFoundException(name);
      }
      return super.loadClass(name, resolve);
    }

    void runPlugin() throws IOException, ReflectiveOperationException {
      byte[] bytes = Files.readAllBytes(Paths.get(System.getProperty("classes"), "shop/Hazards$Plugin.class"));
      defineClass(null, bytes, 0, bytes.length).getMethod("work").invoke(null);
    }
  }

  public static final class Plugin {
    public static void work() {}
  }

  private Hazards() {}

  static void recurse() {
    recurse();
  }

  static void after() {}

  static void nap() {
    try {
      Thread.sleep(2);
    } catch (InterruptedException unexpected) {
      throw new AssertionError(unexpected);
    }
  }

  public static void overflow() {
    for (int round = 0; round < 3; round++) {
      try {
        recurse();
      } catch (StackOverflowError expected) {
        System.out.println("survived");
      }
    }
  }

  public static void isolated() throws Exception {
    new Isolating("java.").runPlugin();
    new Isolating("java.lang.Object").runPlugin();
  }

  public static void ownSdk() {
    Wrapper.Event(1000, 7);
    try (Scope scope = Region.named("by hand").enter()) {
      after();
    }
  }

  public static void lateInit() {
    after();
    Wrapper.Init();
    nap();
    Wrapper.Fini();
  }

  public static void virtualThreads() throws Exception {
    Method factory = Executors.class.getMethod("newVirtualThreadPerTaskExecutor");
    ExecutorService pool = (ExecutorService) factory.invoke(null);
    for (int task = 0; task < 20; task++) {
      pool.execute(Hazards::nap);
    }
    pool.shutdown();
    pool.awaitTermination(1, TimeUnit.MINUTES);
  }

  public static void main(String[] arguments) throws Exception {
    Hazards.class.getMethod(arguments[0]).invoke(null);
    after();
  }
}
