package io.extraesdk.agent.internal;

import io.extraesdk.internal.Stderr;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.security.ProtectionDomain;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Ends calls when their futures complete. It calls no method of a future, since that could start a lazy one. Nor would
 * a dependent stage give the true time: it runs after all those that the program adds later. So the class
 * CompletableFuture is rewritten to tell {@link Hook} of each completion.
 */
final class Futures implements Consumer<Object>, UnaryOperator<Executor> {
  private static final String FUTURE = "java/util/concurrent/CompletableFuture";
  private static final int BYTES_OF_A_CALL = 200;
  // They may take a 16th of the heap, and one future that never completes leaves room for the others.
  private static final long MOST_CALLS = Math.min(Runtime.getRuntime().maxMemory() / 16 / BYTES_OF_A_CALL, 1 << 30);
  private static final long MOST_CALLS_OF_A_FUTURE = MOST_CALLS / 4;

  private final ConcurrentHashMap<Key, Waiting> waiting = new ConcurrentHashMap<>();
  // Of the calls in the map, or for a moment more.
  private final AtomicInteger count = new AtomicInteger();
  private final ReferenceQueue<Object> collected = new ReferenceQueue<>();
  private Field result;
  private Field exception;
  private boolean isWoven;

  /** A future, by identity. One that never completes can still be collected, and its span then has no end. */
  private static final class Key extends WeakReference<Object> {
    private final int hash;

    Key(Object future, ReferenceQueue<Object> queue) {
      super(future, queue);
      hash = System.identityHashCode(future);
    }

    @Override
    public int hashCode() {
      return hash;
    }

    @Override
    public boolean equals(Object other) {
      Object future = get();
      return other == this || future != null && other instanceof Key && ((Key) other).get() == future;
    }
  }

  /** The calls that have returned one future, the latest first. */
  private static final class Waiting {
    private final SpanCall call;
    private Waiting next;
    private int length;

    Waiting(SpanCall call) {
      this.call = call;
    }
  }

  Futures(Instrumentation instrumentation) {
    try {
      result = Access.field(CompletableFuture.class, "result", instrumentation);
      exception = Access.field(nested("AltResult"), "ex", instrumentation);
      instrumentation.addTransformer(new Rewriter(), true);
      instrumentation.retransformClasses(CompletableFuture.class, nested("UniCompletion"));
    } catch (ReflectiveOperationException | UnmodifiableClassException | LinkageError | RuntimeException refused) {
      isWoven = false;
      Stderr.warn("futures are not followed, because this JVM refuses a change to CompletableFuture: " + refused);
    }
  }

  /** Ends the call when the stage completes, or now if it has. Returns null, or why it cannot be followed. */
  String follow(Object stage, SpanCall call) {
    if (!(stage instanceof CompletableFuture)) {
      return "its result, a " + stage.getClass().getName() + ", is no CompletableFuture";
    }
    if (!isWoven) {
      return "the agent could not change CompletableFuture";
    }
    if (Access.read(result, stage) != null) {
      call.end(failureOf(stage));
      return null;
    }
    for (Reference<?> key = collected.poll(); key != null; key = collected.poll()) {
      remove(key);
    }
    if (!add(new Key(stage, collected), new Waiting(call))) {
      return "too many calls were waiting for their futures; a larger heap has room for more";
    }
    accept(stage); // it may have completed meanwhile
    return null;
  }

  @Override
  public void accept(Object future) {
    if (count.get() != 0 && Access.read(result, future) != null) {
      // The innermost call returned first, and is to end first.
      Waiting reversed = null;
      for (Waiting each = remove(new Key(future, null)); each != null;) {
        Waiting next = each.next;
        each.next = reversed;
        reversed = each;
        each = next;
      }
      for (; reversed != null; reversed = reversed.next) {
        reversed.call.end(failureOf(future));
      }
    }
  }

  @Override
  public Executor apply(Executor executor) {
    return StageExecutor.around(executor);
  }

  private static Class<?> nested(String name) throws ClassNotFoundException {
    return Class.forName(CompletableFuture.class.getName() + '$' + name);
  }

  private boolean add(Key key, Waiting added) {
    boolean hasRoom = count.incrementAndGet() <= MOST_CALLS;
    while (hasRoom) {
      added.next = waiting.get(key);
      added.length = added.next != null ? added.next.length + 1 : 1;
      hasRoom = added.length <= MOST_CALLS_OF_A_FUTURE;
      if (hasRoom
          && (added.next == null ? waiting.putIfAbsent(key, added) == null : waiting.replace(key, added.next, added))) {
        return true;
      }
    }
    count.decrementAndGet();
    return false;
  }

  private Waiting remove(Object key) {
    Waiting removed = waiting.remove(key);
    if (removed != null) {
      count.addAndGet(-removed.length);
    }
    return removed;
  }

  private Throwable failureOf(Object future) {
    Object outcome = Access.read(result, future);
    return exception.getDeclaringClass().isInstance(outcome) ? (Throwable) Access.read(exception, outcome) : null;
  }

  private final class Rewriter implements ClassFileTransformer {
    private final LibraryWeaver weaver = new LibraryWeaver(BootHook.NAME);

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain,
        byte[] bytes) {
      if (!FUTURE.equals(name)) {
        return (FUTURE + "$UniCompletion").equals(name) ? weaver.weaveStage(bytes) : null;
      }
      byte[] woven = weaver.weaveCompletableFuture(bytes);
      isWoven = woven != null;
      return woven;
    }
  }
}
