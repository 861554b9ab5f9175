package shop;

import io.extraesdk.Scope;
import io.extraesdk.Span;
import io.extraesdk.Traced;
import io.extraesdk.Tracer;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Methods that return futures. The arguments name scenarios, which print what the program can observe. */
public final class Deliveries {
  private static final ExecutorService POOL = Tracer.wrap("task", Executors.newFixedThreadPool(2));

  /** Any of these calls might start it. */
  private static final class Lazy extends CompletableFuture<String> {
    @Override
    public boolean isDone() {
      System.out.println("started");
      return super.isDone();
    }

    @Override
    public CompletableFuture<String> whenComplete(BiConsumer<? super String, ? super Throwable> action) {
      System.out.println("started");
      return super.whenComplete(action);
    }

    @Override
    public <U> CompletableFuture<U> handle(BiFunction<? super String, Throwable, ? extends U> action) {
      System.out.println("started");
      return super.handle(action);
    }

    @Override
    public int hashCode() {
      System.out.println("started");
      return 0;
    }

    @Override
    public boolean equals(Object other) {
      return true;
    }
  }

  @Traced(category = "depot")
  static final class Depot {
    static void load() {
      Tracer.attribute("load", 1);
      weigh();
    }

    @Traced(category = "scales")
    static void weigh() {
      Tracer.attribute("weigh", 1);
    }

    static CompletableFuture<Void> send() {
      Tracer.attribute("send", 1);
      return CompletableFuture.runAsync(() -> {}, POOL);
    }
  }

  private Deliveries() {}

  @Traced("pass")
  static <S> CompletionStage<S> pass(String how, CompletionStage<S> stage) {
    Span.current().attribute("how", how);
    return stage;
  }

  @Traced("refuse")
  static CompletableFuture<String> refuse() {
    throw new IllegalStateException("no van");
  }

  @Traced("deliver")
  static CompletableFuture<Integer> deliver(int id) {
    Tracer.attribute("id", id);
    return pack(id).thenApplyAsync(packed -> work("drive", packed), POOL);
  }

  @Traced("pack")
  static CompletableFuture<Integer> pack(int id) {
    Tracer.attribute("id", id);
    return CompletableFuture.supplyAsync(() -> work("wrap", id), POOL);
  }

  @Traced("gate")
  static CompletableFuture<String> gate(CompletableFuture<String> source) {
    Tracer.attribute("id", 1);
    return pass("first", source).thenCompose(text -> pass("second", CompletableFuture.completedFuture(text)))
        .thenCombine(source, (text, same) -> text + work("combine", 1))
        .thenApply(text -> text.substring(9)).exceptionally(failure -> "open" + work("recover", 1))
        .whenComplete((text, failure) -> Tracer.attribute("seen", text)).toCompletableFuture();
  }

  @Traced("opener")
  static CompletableFuture<String> opener(CompletableFuture<String> source) {
    Tracer.attribute("id", 2);
    source.complete("open");
    work("own", 2);
    return source;
  }

  static CompletableFuture<String> plain(CompletableFuture<String> future) {
    return future;
  }

  @Traced("descend")
  static CompletableFuture<String> descend() {
    return descend();
  }

  private static int work(String name, int id) {
    try (Scope scope = Tracer.region(name).attribute("id", id)) {
      return id;
    }
  }

  /** The span is to end between the two marks: after the completion begins, and before the caller's own stage. */
  private static void complete(String how, CompletableFuture<String> source, CompletionStage<String> returned,
      Consumer<CompletableFuture<String>> completion) throws InterruptedException {
    CompletionStage<String> stage = pass(how, returned);
    System.out.println(how + " " + (stage == returned) + " " + source.getNumberOfDependents());
    stage.handle((value, failure) -> {
      Tracer.mark("after " + how);
      System.out.println(value + " " + failure);
      return null;
    });
    Thread other = new Thread(() -> {
      Tracer.mark("before " + how);
      completion.accept(source);
    });
    other.start();
    other.join();
  }

  private static void complete(String how, Consumer<CompletableFuture<String>> completion) throws InterruptedException {
    CompletableFuture<String> future = new CompletableFuture<>();
    complete(how, future, future, completion);
  }

  public static void endings() throws InterruptedException {
    complete("value", future -> future.complete("parcel"));
    complete("null value", future -> future.complete(null));
    complete("failure", future -> future.completeExceptionally(new ArithmeticException("lost")));
    complete("cancellation", future -> future.cancel(true));
    complete("obtrusion", future -> future.obtrudeValue("forced"));
    CompletableFuture<String> source = new CompletableFuture<>();
    complete("chain", source, source.thenApply(text -> text.substring(9)), future -> future.complete(""));
    CompletableFuture<String> inner = new CompletableFuture<>();
    complete("composition", inner, CompletableFuture.completedFuture("").thenCompose(text -> inner),
        future -> future.complete("relayed"));
    CompletableFuture<String> lazy = new Lazy();
    complete("subclass", lazy, lazy, future -> future.complete("late"));
    CompletableFuture<String> shared = new CompletableFuture<>();
    complete("twice", shared, pass("twice", shared), future -> future.complete("shared"));
  }

  @SuppressWarnings("unchecked")
  public static void atOnce() {
    System.out.println(pass("done", CompletableFuture.completedFuture("here")).toCompletableFuture().join());
    System.out.println(pass("null", null));
    CompletableFuture<String> failed = new CompletableFuture<>();
    failed.completeExceptionally(new ArithmeticException());
    pass("failed", failed);
    pass("foreign", (CompletionStage<String>) Proxy.newProxyInstance(Deliveries.class.getClassLoader(),
        new Class<?>[] {CompletionStage.class}, (proxy, method, arguments) -> {
          System.out.println("started");
          return null;
        }));
    try {
      refuse();
    } catch (IllegalStateException expected) {
      System.out.println(expected + " at " + expected.getStackTrace()[0]);
    }
    plain(new CompletableFuture<>());
    Tracer.mark("returned");
  }

  public static void tasks() {
    List<CompletableFuture<Integer>> all = new ArrayList<>();
    try (Scope scope = Tracer.region("caller")) {
      for (int id = 0; id < 200; id++) {
        all.add(deliver(id));
      }
    }
    System.out.println(all.stream().mapToInt(CompletableFuture::join).sum());
  }

  public static void tasksOfAVirtualThread() throws Exception {
    Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
    Object factory = Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
    Thread thread = ((ThreadFactory) factory).newThread(Deliveries::tasks);
    thread.start();
    thread.join();
  }

  public static void stages() {
    CompletableFuture<String> source = new CompletableFuture<>();
    CompletableFuture<String> gated = gate(source);
    source.thenRun(() -> Tracer.attribute("id", work("unrelated", 3)));
    CompletableFuture<Void> apart = source.thenAcceptAsync(text -> work("unrelated", 4), POOL);
    opener(source);
    apart.join();
    System.out.println(gated.join());
  }

  public static void sharedForLong() {
    CompletableFuture<String> shared = new CompletableFuture<>();
    for (int count = 0; count < 200_000; count++) {
      pass(null, shared);
    }
    CompletableFuture<String> other = new CompletableFuture<>();
    gate(other);
    System.out.println(other.complete(""));
  }

  public static void categories() {
    for (int round = 0; round < 2; round++) {
      try (Scope scope = Tracer.region("caller")) {
        Depot.load();
        Depot.send().join();
      }
      Tracer.enable("depot", true);
    }
  }

  public static void pauses() {
    CompletableFuture<String> before = new CompletableFuture<>();
    CompletableFuture<String> during = new CompletableFuture<>();
    pass("before", before);
    Tracer.pause();
    pass("during", during);
    before.complete("");
    Tracer.resume();
    during.complete("");
    Tracer.mark("resumed");
  }

  public static void overflow() {
    try {
      descend();
    } catch (StackOverflowError expected) {
      work("after", 0);
    }
  }

  public static void abandoned() throws Exception {
    WeakReference<Object> future = new WeakReference<>(pass("never", new CompletableFuture<String>()));
    System.gc();
    System.out.println(future.get());
    pass("done", CompletableFuture.completedFuture(""));
    Runtime.getRuntime().exec(new String[] {"sh", "-c", "kill -9 $PPID"}).waitFor();
    Thread.sleep(60_000);
  }

  public static void main(String[] scenarios) throws Exception {
    for (String scenario : scenarios) {
      Deliveries.class.getMethod(scenario).invoke(null);
    }
    POOL.shutdown();
    POOL.awaitTermination(1, TimeUnit.MINUTES);
  }
}
