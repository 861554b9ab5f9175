package io.extraesdk;

import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import es.bsc.cepbatools.extrae.Wrapper;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TracerTest {
  private enum Light { RED, GREEN }

  private enum State { OPEN }

  // Defined while tracing is off, and used by many sessions.
  private static final Region OUTER = Region.named("outer 😀");
  private static final EnumType<Light> LIGHT = EnumType.of(Light.class);

  @TempDir
  private Path directory;

  @Test
  void regionsNestAndEndOnExceptions() throws Throwable {
    Recorded trace = Recorded.by(directory, () -> assertThrows(IllegalStateException.class, () -> {
      try (Scope outer = OUTER.enter(); Scope inner = Tracer.region("inner")) {
        throw new IllegalStateException();
      }
    }));
    assertEquals(asList("main: Region=outer 😀", "main: Region=inner", "main: Region=End", "main: Region=End"),
        trace.events());
  }

  @Test
  void aPauseLeavesRegionsBalanced() throws Throwable {
    Recorded trace = Recorded.by(directory, () -> {
      try (Scope before = OUTER.enter()) {
        Tracer.pause();
        assertFalse(Tracer.isRecording());
      }
      try (Scope during = Tracer.region("unseen")) {
        Tracer.resume();
      }
    });
    assertEquals(asList("main: Region=outer 😀", "main: Region=End"), trace.events());
  }

  @Test
  void typesCountersAndMarksCarryTheirTexts() throws Throwable {
    Recorded trace = Recorded.by(directory, () -> {
      LIGHT.set(Light.GREEN);
      LIGHT.end();
      EventType step = EventType.numbered(1000, "Step");
      step.set(5);
      Tracer.flush();
      step.label(5, "labelled after use");
      Counter.named("Queue").set(-3);
      Tracer.mark("a mark");
    });
    assertEquals(asList("main: Light=GREEN", "main: Light=End", "main: Step=labelled after use", "main: Queue=-3",
        "main: Mark=a mark", "main: Step=End"), trace.events());
  }

  @Test
  void aNameAlwaysGivesTheSameType() {
    assertEquals(1402679349, EventType.named("Phase").number());
  }

  @Test
  void sharingANameDoesNotMakeTwoTypesOne() {
    assertNotEquals(EnumType.of(Thread.State.class).number(), EnumType.of(State.class).number());
    assertNotEquals(EventType.named("Queue").number(), Counter.named("Queue").number());
  }

  @Test
  void severalEventsShareATimestamp() throws Throwable {
    Recorded trace = Recorded.by(directory, () -> {
      Tracer.event(1, 10, 2, 20);
      Tracer.event(3, 30, 4, 40, 5, 50);
      Tracer.event(6, 60, 7, 70, 8, 80, 9, 90);
      Wrapper.nEvent(new int[] {10}, new long[] {100});
      Wrapper.nEvent(new int[] {11, 12, 13, 14, 15}, new long[] {110, 120, 130, 140, 150});
    });
    assertEquals(15, trace.events().size());
    for (int type = 1; type <= 15; type++) {
      assertEquals("main: Type " + type + "=" + type * 10, trace.events().get(type - 1));
    }
    assertEquals(5, new HashSet<>(trace.times()).size());
  }

  @Test
  void aTrackTakesTheCallersTimesInAnyOrder() throws Throwable {
    Recorded trace = Recorded.by(directory, () -> {
      Track jobs = Track.named("jobs", Track.Clock.EPOCH_MILLIS);
      long start = System.currentTimeMillis() - 60_000;
      jobs.span(Region.named("second"), start + 10, start + 30);
      jobs.span(Region.named("first"), start, start + 10);
      jobs.mark("in the wrong unit", System.currentTimeMillis() * 1_000_000);
      Tracer.endFlow(jobs.beginFlow(start + 30));
      Track.named("device").receive(Tracer.THIS_TASK, 7, 5_000_000_000L, 1, System.nanoTime() + 1_000_000_000);
      Tracer.send(Tracer.THIS_TASK, 7, 5_000_000_000L, 1);
    });
    assertEquals(asList("jobs: Region=first", "jobs: Region=End", "jobs: Region=second", "jobs: Region=End"),
        trace.events());
    assertEquals(asList(0L, 10_000_000L, 10_000_000L, 30_000_000L), trace.times());
    assertEquals(asList("jobs>main 0 0", "main>device 5000000000 7"), trace.arrows());
  }

  @Test
  void aTrackSortsLabelledValuesAndSeparateEnds() throws Throwable {
    Recorded trace = Recorded.by(directory, () -> {
      Track device = Track.named("device");
      long start = System.nanoTime();
      device.leave(OUTER, start + 40_000);
      device.enter(OUTER, start + 30_000);
      device.event(LIGHT.number(), 0, start + 20_000);
      device.event(LIGHT.number(), LIGHT.valueOf(Light.RED), start + 10_000);
    });
    assertEquals(asList("device: Light=RED", "device: Light=End", "device: Region=outer 😀", "device: Region=End"),
        trace.events());
  }

  @Test
  void eachSessionIsATraceOfItsOwn() throws Throwable {
    Recorded.by(directory, () -> Tracer.event(1, 1));
    assertFalse(Tracer.isRecording());
    assertEquals(asList("main: Type 1=2"), Recorded.by(directory, () -> Tracer.event(1, 2)).events());
  }

  @Test
  void anInnerSessionDoesNotEndTheRun() throws Throwable {
    Recorded trace = Recorded.by(directory, () -> {
      Tracer inner = Tracer.start();
      inner.close();
      inner.close();
      Tracer.event(1, 1);
    });
    assertEquals(asList("main: Type 1=1"), trace.events());
  }

  @Test
  void stopTellsWhetherThereIsATrace() throws Exception {
    String file = Files.createFile(directory.resolve("file")).toString();
    assertFalse(Tracer.start(new Options().directory(file)).stop());
    assertFalse(Tracer.start(new Options().directory(directory.toString()).output(file + "/out.prv")).stop());
  }

  @Test
  void nullsAreRefusedWithoutAnException() throws Throwable {
    Recorded trace = Recorded.by(directory, () -> {
      Tracer.start(null).close();
      Tracer.start(new Options().set(null, null).output(null)).close();
      Tracer.mark(null);
      Region.named(null);
      EnumType.of(null, null);
      Counter.named(null);
      EventType.named(null).label(1, null);
      Track.named(null, null).span(null, 0, 0);
      Track.named("track").span(OUTER, 2, 1);
      LIGHT.set(Light.RED);
      LIGHT.set(null);
    });
    assertEquals(asList("main: Light=RED", "main: Light=End"), trace.events());
  }

  @Test
  @SuppressWarnings("deprecation")
  void recordingAllocatesNothing() throws Throwable {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    Counter counter = Counter.named("Load");
    Track track = Track.named("track");
    int rounds = 10_000;
    long[] allocated = new long[2];
    StringBuilder text = new StringBuilder();
    Tracer.enable("silent", false);
    List<String> events = Recorded.by(directory, () -> {
      for (int pass = 0; pass < allocated.length; pass++) {
        long before = threads.getThreadAllocatedBytes(Thread.currentThread().getId());
        for (int round = 0; round < rounds; round++) {
          try (Scope outer = OUTER.enter(); Scope inner = Tracer.region("inner")) {
            LIGHT.set(Light.RED);
            counter.set(0.5);
            text.setLength(0);
            outer.attribute("round", round).attribute("share", 0.5).attribute("sql", "select é");
            Tracer.attribute("text", text.append(round));
            Tracer.region("silent", "off").attribute("round", round).close();
            Tracer.mark("mark", "round", round);
            Tracer.event(1, 2, 3, 4);
            track.set(counter, 1, System.nanoTime());
          }
        }
        allocated[pass] = threads.getThreadAllocatedBytes(Thread.currentThread().getId()) - before;
      }
    }).events();
    assertEquals(2 * 11 * rounds, events.size());
    assertTrue(allocated[1] < rounds, allocated[1] + " bytes");
  }
}
