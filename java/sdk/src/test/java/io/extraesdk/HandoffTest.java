package io.extraesdk;

import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HandoffTest {
  private final ExecutorService worker = Executors.newSingleThreadExecutor(task -> new Thread(task, "worker"));

  @TempDir
  private Path directory;

  @AfterEach
  void stopWorker() {
    worker.shutdownNow();
  }

  @Test
  void everyWayOfSubmittingDrawsOneArrow() throws Throwable {
    Callable<Integer> answer = () -> 42;
    Recorded trace = Recorded.by(directory, () -> {
      ExecutorService pool = Tracer.wrap("job", worker);
      pool.execute(Thread::yield);
      pool.submit(Thread::yield);
      assertEquals("result", pool.submit(Thread::yield, "result").get());
      assertEquals(42, pool.submit(Tracer.wrap("job", answer)).get());
      assertEquals(42, pool.invokeAll(asList(answer)).get(0).get());
      assertEquals(42, pool.invokeAny(asList(answer), 1, TimeUnit.HOURS));
      Tracer.wrap("job", (Executor) worker).execute(Thread::yield);
      pool.shutdown();
      pool.awaitTermination(1, TimeUnit.HOURS);
    });
    assertEquals(Collections.nCopies(7, "main>worker 0 0"), trace.arrows());
    assertEquals(7, Collections.frequency(trace.events(), "worker: Region=job"));
  }

  @Test
  void aTaskThatRunsAgainHasNoSecondArrow() throws Throwable {
    Recorded trace = Recorded.by(directory, () -> {
      Runnable task = Tracer.wrap(Thread::yield);
      task.run();
      task.run();
    });
    assertEquals(1, trace.arrows().size());
    assertEquals(2, Collections.frequency(trace.events(), "main: Region=Task"));
  }

  @Test
  void failuresReachTheCallerUnchanged() throws Throwable {
    IOException failure = new IOException();
    Callable<Void> failing = () -> {
      throw failure;
    };
    Recorded trace = Recorded.by(directory, () -> {
      ExecutorService pool = Tracer.wrap(worker);
      assertSame(failure, assertThrows(ExecutionException.class, pool.submit(failing)::get).getCause());
      assertThrows(NullPointerException.class, () -> pool.execute(null));
    });
    assertEquals(asList("worker: Region=Task", "worker: Region=End"), trace.events());
  }

  @Test
  void shuttingDownGivesBackTheCallersOwnTasks() {
    ExecutorService pool = Tracer.wrap(worker);
    Semaphore blocker = new Semaphore(0);
    Runnable waiting = Thread::yield;
    pool.execute(blocker::acquireUninterruptibly);
    pool.execute(waiting);
    assertEquals(asList(waiting), pool.shutdownNow());
    blocker.release();
  }
}
