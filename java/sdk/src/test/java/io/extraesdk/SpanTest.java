package io.extraesdk;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpanTest {
  private static final String WORK = "Work for span";

  private final ScheduledExecutorService worker =
      Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "worker"));

  @TempDir
  private Path directory;

  @AfterEach
  void stopWorker() {
    worker.shutdownNow();
  }

  @Test
  void overlappingSpansKeepTheirTimesOnAsManyRowsAsOverlap() throws Throwable {
    long[] least = new long[300];
    Recorded trace = Recorded.by(directory, () -> {
      Queue<Span> open = new ArrayDeque<>();
      for (int id = 0; id < least.length + 5; id++) {
        if (id >= 5) {
          Span span = open.remove();
          least[id - 5] += System.nanoTime();
          worker.submit(span::end).get();
          span.attribute("late", 1).end();
        }
        if (id < least.length) {
          open.add(Tracer.span("request").attribute("id", id));
          least[id] = -System.nanoTime();
        }
      }
    });
    List<Recorded.Call> spans = trace.named("request");
    assertEquals(least.length, spans.size());
    for (int id = 0; id < least.length; id++) {
      assertEquals("request{id=" + id + "}", spans.get(id).toString());
      assertTrue(spans.get(id).duration() > 0.9 * least[id]);
    }
    assertEquals(5, spans.stream().map(Recorded.Call::row).distinct().count());
  }

  @Test
  void workAndPartsBelongToTheCurrentSpan() throws Throwable {
    Recorded trace = Recorded.by(directory, () -> {
      try (Span span = Tracer.span("request")) {
        assertFalse(Span.current().isRecording());
        Tracer.span("apart").end();
        try (Scope work = span.enter().attribute("a", 1); Scope scope = Tracer.region("parse")) {
          assertSame(span, Span.current().attribute("b", "2"));
          Tracer.span("part").end();
        }
        assertFalse(Span.current().isRecording());
      }
    });
    assertEquals("[request{a=1, b=2}, apart, parse, part]", trace.regions());
    Object number = trace.call("request").get("span");
    assertNotNull(number);
    assertNull(trace.call("apart").get("for_span"));
    assertEquals(number, trace.call("part").get("for_span"));
    assertEquals("[request]", trace.calls(WORK).toString());
    assertEquals(number, trace.calls(WORK).get(0).get("for_span"));
    assertTrue(trace.calls(WORK).get(0).isAround(trace.call("parse")));
  }

  @Test
  void aSpanThatIsLeftOutOfTurnIsNotCurrentAgain() throws Throwable {
    assertEquals("[loop{b=2}, first, second{a=1}]", Recorded.by(directory, () -> {
      try (Scope loop = Tracer.region("loop");
          Span first = Tracer.span("first");
          Span second = Tracer.span("second")) {
        Scope outer = first.enter();
        Scope inner = second.enter();
        outer.close();
        assertSame(second, Span.current());
        Tracer.attribute("a", 1);
        inner.close();
        assertFalse(Span.current().isRecording());
        Tracer.attribute("b", 2);
      }
    }).regions());
  }

  @Test
  void anAttributeDirectlyInsideWorkGoesToTheSpanOrNowhere() throws Throwable {
    Tracer.enable("quiet", false);
    assertEquals("[loop{after=3}, request{id=1}, query{rows=2}]", Recorded.by(directory, () -> {
      try (Scope loop = Tracer.region("loop")) {
        try (Scope off = Tracer.span("quiet", "off").enter()) {
          Tracer.attribute("lost", 1);
        }
        try (Span span = Tracer.span("request"); Scope work = span.enter()) {
          try (Scope query = Tracer.region("query")) {
            Tracer.attribute("rows", 2);
          }
          try (Scope off = Tracer.span("quiet", "off").enter()) {
            Tracer.attribute("lost", 2);
          }
          Tracer.attribute("id", 1);
        }
        Tracer.attribute("after", 3);
      }
    }).regions());
  }

  @Test
  void workForNoSpanInterruptsTheWorkAroundIt() throws Throwable {
    Recorded trace = Recorded.by(directory, () -> {
      try (Span span = Tracer.span("request");
          Scope work = span.enter();
          Scope again = span.enter()) {
        try (Scope none = Span.none().enter()) {
          Tracer.attribute("lost", 1);
          Tracer.region("unrelated").close();
        }
        Tracer.region("own").close();
      }
    });
    assertEquals("[request, unrelated, own]", trace.regions());
    assertEquals(0, trace.calls(WORK).stream().filter(work -> work.isAround(trace.call("unrelated"))).count());
    assertEquals(2, trace.calls(WORK).stream().filter(work -> work.isAround(trace.call("own"))).count());
  }

  @Test
  void theProgramsKeysDoNotReplaceThoseOfTheSdk() throws Throwable {
    Recorded.Call call = Recorded.by(directory, () -> Tracer.span("request").attribute("span", "mine")
        .attribute("for_span", 5).end()).call("request");
    assertEquals("mine", call.get("attribute_span"));
    assertEquals(5L, call.get("attribute_for_span"));
    assertTrue(call.get("span") instanceof Long);
    assertNull(call.get("for_span"));
  }

  @Test
  void aSpanThatIsNotRecordedPassesOnTheOuterOneButNotItsAttributes() throws Throwable {
    Tracer.enable("quiet", false);
    Recorded trace = Recorded.by(directory, () -> {
      Span outer = Tracer.span("outer");
      try (Scope work = outer.enter(); Scope off = Tracer.span("quiet", "off").enter()) {
        Span.current().attribute("lost", 1).end();
        Tracer.span("part").end();
      }
      outer.attribute("kept", 1);
      Tracer.pause();
      outer.end();
      Tracer.resume();
    });
    assertEquals("[outer{kept=1}, part]", trace.regions());
    assertEquals(trace.call("outer").get("span"), trace.call("part").get("for_span"));
  }

  @Test
  void aSpanEndsWithItsStageAndLeavesThatAlone() throws Throwable {
    assertEquals("[done{seen=1}, failed{error=java.io.IOException}, "
        + "cancelled{error=java.util.concurrent.CancellationException}, none]", Recorded.by(directory, () -> {
          CompletableFuture<Integer> source = new CompletableFuture<>();
          Span done = Tracer.span("done");
          CompletableFuture<Integer> stage = source.thenApply(done.wrapFunction(value -> {
            Span.current().attribute("seen", value);
            return value + 1;
          }));
          assertSame(stage, done.endWith(stage));
          assertTrue(done.isRecording());
          source.complete(1);
          assertEquals(2, stage.join());

          CompletableFuture<Integer> failing = new CompletableFuture<>();
          Tracer.span("failed").endWith(failing.thenApply(value -> value));
          failing.completeExceptionally(new IOException());
          assertTrue(Tracer.span("cancelled").endWith(new CompletableFuture<>()).cancel(true));
          Tracer.span("none").endWith(null);
        }).regions());
  }

  @Test
  void everyWrapperWorksForItsSpan() throws Throwable {
    Recorded trace = Recorded.by(directory, () -> {
      try (Span span = Tracer.span("request")) {
        Runnable check = () -> assertSame(span, Span.current());
        CompletableFuture.supplyAsync(span.wrapSupplier(Span::current), worker)
            .whenComplete(span.wrapBiConsumer((current, failure) -> assertSame(current, Span.current())))
            .handle(span.wrapBiFunction((current, failure) -> current == Span.current()))
            .thenAccept(span.wrapConsumer(isSame -> assertTrue(isSame && Span.current() == span)))
            .thenRun(span.wrap(check)).thenRunAsync(check, span.wrap(worker)).join();
        assertSame(span, worker.submit(span.wrap(() -> Span.current())).get());
      }
    });
    assertEquals(7, trace.calls(WORK).size());
  }

  @Test
  void aWrappedExecutorCarriesTheSpanAndGivesTheTimeQueued() throws Throwable {
    long[] bounds = new long[2];
    Recorded trace = Recorded.by(directory, () -> {
      ExecutorService pool = Tracer.wrap("job", worker);
      CountDownLatch blocker = new CountDownLatch(1);
      worker.submit(() -> blocker.await(1, TimeUnit.HOURS));
      long before = System.nanoTime();
      try (Span span = Tracer.span("request"); Scope scope = span.enter()) {
        pool.execute(Thread::yield);
      }
      long after = System.nanoTime();
      Thread.sleep(20);
      bounds[0] = System.nanoTime() - after;
      blocker.countDown();
      assertFalse(pool.submit(() -> Span.current().isRecording()).get());
      bounds[1] = System.nanoTime() - before;
    });
    long queued = (Long) trace.call("job").get("queued_ns");
    assertTrue(bounds[0] <= queued && queued <= bounds[1]);
    assertEquals(2, trace.calls(WORK).size());
    Recorded.Call work = trace.calls(WORK).get(1);
    assertEquals("worker", work.row());
    assertEquals(trace.call("request").get("span"), work.get("for_span"));
    assertTrue(work.isAround(trace.call("job")));
  }

  @Test
  void aScheduledTaskIsQueuedFromWhenItIsDue() throws Throwable {
    long[] most = new long[1];
    Recorded trace = Recorded.by(directory, () -> {
      ScheduledExecutorService pool = Tracer.wrapScheduled("job", worker);
      try (Span span = Tracer.span("request"); Scope scope = span.enter()) {
        long due = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(30);
        assertSame(span, pool.schedule(Span::current, 30, TimeUnit.MILLISECONDS).get());
        most[0] = System.nanoTime() - due;
        CompletableFuture<Span> ofRepeated = new CompletableFuture<>();
        pool.scheduleAtFixedRate(() -> ofRepeated.complete(Span.current()), 0, 1, TimeUnit.HOURS);
        assertFalse(ofRepeated.get().isRecording());
        worker.submit(Thread::yield).get();
      }
    });
    assertTrue((Long) trace.call("job").get("queued_ns") <= most[0]);
  }
}
