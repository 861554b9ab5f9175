package io.extraesdk.internal.pure;

import io.extraesdk.internal.Attributes;
import io.extraesdk.internal.Backend;
import io.extraesdk.internal.Copies;
import io.extraesdk.internal.Definitions;
import io.extraesdk.internal.ProcessFacts;
import io.extraesdk.internal.Settings;
import io.extraesdk.internal.Stderr;
import io.extraesdk.internal.Texts;
import io.extraesdk.internal.Xxh3;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.concurrent.atomic.AtomicLong;

/** Records in Java alone, and writes a {@code .pftrace} as it goes. */
public final class JavaBackend extends Definitions implements Backend {
  // A program may close its class loader before the trace is finished, or first need one of these on a full stack.
  private static final Class<?>[] LOADED_EARLY = {Annotations.class, Arrows.class, Cut.class, Definitions.class,
      Events.class, FunctionList.class, LateLabels.class, Page.class, PerfettoTrack.class, ProcessFacts.class,
      Records.class, Row.class, Run.class, SpanIds.class, Stderr.class, Texts.class, TimedRegions.class, Timeline.class,
      TypeUse.class, Xxh3.class};

  private final Lifecycle lifecycle;
  private final AtomicLong lastFlow = new AtomicLong();
  private final AtomicLong lastSpan = new AtomicLong();
  private final Keys keys = new Keys();
  private final Categories categories = new Categories(this);
  private ThreadLocal<?>[] threadLocals;

  /** {@code reason} says why it is in use. Unless that is expected, the user is told when a run starts. */
  public JavaBackend(String reason, boolean isExpected) {
    lifecycle = new Lifecycle(this, reason, isExpected);
    for (Class<?> type : LOADED_EARLY) {
      type.getDeclaredClasses(); // loads the nested ones
    }
  }

  @Override
  public boolean isOpen() {
    Run run = lifecycle.run();
    return run != null && run.isOpen();
  }

  @Override
  public boolean isStarted() {
    return lifecycle.run() != null;
  }

  @Override
  public ByteBuffer categoryGate(String category) {
    return categories.gate(category);
  }

  @Override
  public void enable(String category, boolean isEnabled) {
    super.enable(category, isEnabled);
    categories.update(category);
  }

  @Override
  public synchronized ThreadLocal<?>[] shareThreadLocals(ThreadLocal<?>[] offered) {
    threadLocals = threadLocals != null ? threadLocals : offered;
    return threadLocals;
  }

  @Override
  public int epoch() {
    return lifecycle.epoch();
  }

  @Override
  public void applySettings() {
    synchronized (Copies.LOCK) {
      lifecycle.applySettings();
    }
  }

  @Override
  public void init() {
    synchronized (Copies.LOCK) {
      lifecycle.init();
    }
  }

  @Override
  public void fini() {
    synchronized (Copies.LOCK) {
      lifecycle.fini();
    }
  }

  @Override
  public int start(String[] namesAndValues) {
    synchronized (Copies.LOCK) {
      return lifecycle.start(namesAndValues);
    }
  }

  @Override
  public boolean stop(int session) {
    synchronized (Copies.LOCK) {
      return lifecycle.stop(session);
    }
  }

  @Override
  public boolean snapshot(String output, long lastNanos) {
    return lifecycle.snapshot(output, lastNanos);
  }

  @Override
  public void pause() {
    setPaused(true);
  }

  @Override
  public void resume() {
    setPaused(false);
  }

  @Override
  public void flush() {
    Run run = lifecycle.run();
    if (run != null) {
      run.flush();
    }
  }

  @Override
  public String setting(String name) {
    return Settings.get(name);
  }

  @Override
  public String[] functionList(String path) {
    return FunctionList.read(path);
  }

  @Override
  public void refuse(String problem) {
    if (lifecycle.run() != null) {
      Stderr.warn(problem);
    }
  }

  @Override
  public void labelTypeUpTo(int type, String name, long count, long[] values, String[] labels) {
    super.labelTypeUpTo(type, name, count, values, labels);
    lifecycle.afterDefinition();
  }

  @Override
  public void defineValue(int type, long value, String label) {
    super.defineValue(type, value, label);
    lifecycle.afterDefinition();
  }

  @Override
  public long defineTrack(String name) {
    long track = super.defineTrack(name);
    if (name != null && trackName(track) == null) {
      nameTrack(track, name);
    }
    return track;
  }

  @Override
  public void nameTrack(long track, String name) {
    addText(Records.TRACK_NAME, track, NOW, System.nanoTime(), 0, name);
  }

  @Override
  public void resumeVirtualThread(long id) {
    Run run = lifecycle.run();
    if (run != null) {
      // The bit of a fiber, and another that keeps it apart from the JDK's virtual threads.
      long track = id | 3L << 62;
      nameTrack(track, "Virtual thread " + id);
      run.choose(track);
    }
  }

  @Override
  public void suspendVirtualThread() {
    Run run = lifecycle.run();
    if (run != null) {
      run.choose(0);
    }
  }

  @Override
  public long beginScope(long track, int region) {
    return add(Records.BEGIN_SCOPE, track, NOW, System.nanoTime(), region, 0);
  }

  @Override
  public void endScope(long track, int region, long scope) {
    add(Records.END_SCOPE, track, NOW, System.nanoTime(), region, scope);
  }

  @Override
  public int defineKey(String name) {
    return keys.define(name);
  }

  @Override
  public void integerAttribute(long track, int region, long scope, int key, long value) {
    addNumber(Records.INTEGER_ATTRIBUTE, track, subjectOf(region, scope), key, value);
  }

  @Override
  public void realAttribute(long track, int region, long scope, int key, double value) {
    addNumber(Records.REAL_ATTRIBUTE, track, subjectOf(region, scope), key, Double.doubleToRawLongBits(value));
  }

  @Override
  public void textAttribute(long track, int region, long scope, int key, String text, int length) {
    addText(Records.TEXT_ATTRIBUTE, track, NOW, key, subjectOf(region, scope), text);
  }

  @Override
  public void packedAttributes(long track, int region, long scope, CharBuffer packed) {
    addPacked(track, subjectOf(region, scope), packed);
  }

  @Override
  public void markWith(long track, String text, CharBuffer packed) {
    if (isGiven(text)) {
      addPacked(track, Records.NEXT_MARK, packed);
      addText(Records.MARK, track, NOW, System.nanoTime(), 1, text);
    }
  }

  @Override
  public long beginSpan(long parent, int region) {
    long span = SpanIds.of(region, lastSpan.incrementAndGet());
    if (!enter(span, NOW, 0, region)) {
      return 0;
    }
    if (parent != 0) {
      integerAttribute(span, 0, 0, Keys.FOR_SPAN, SpanIds.number(parent));
    }
    return span;
  }

  @Override
  public void endSpan(long span) {
    leave(span, NOW, 0, SpanIds.region(span));
  }

  @Override
  public long enterSpan(long track, long span) {
    return add(Records.ENTER_SPAN, track, NOW, System.nanoTime(), 0, span);
  }

  @Override
  public void leaveSpan(long track, long span, long scope) {
    add(Records.LEAVE_SPAN, track, NOW, System.nanoTime(), SpanIds.region(span), scope);
  }

  @Override
  public boolean enter(long track, int clock, long time, int region) {
    return add(Records.ENTER, track, clock, timeOf(clock, time), region, 0) != 0;
  }

  @Override
  public void leave(long track, int clock, long time, int region) {
    add(Records.LEAVE, track, clock, timeOf(clock, time), region, 0);
  }

  @Override
  public void span(long track, int clock, long time, int region, long end) {
    if (end < time) {
      refuse("a span needs an end that is not before its time; others are dropped");
    } else {
      add(Records.SPAN, track, clock, time, region, end);
    }
  }

  @Override
  public boolean setFunction(long track, long address) {
    return (address == 0 || isOpen()) && add(Records.EVENT, track, NOW, System.nanoTime(), USER_FUNCTION, address) != 0;
  }

  @Override
  public void event(long track, int clock, long time, int type, long value) {
    add(Records.EVENT, track, clock, timeOf(clock, time), type, value);
  }

  @Override
  public void eventWithCounters(int type, long value) {
    event(0, NOW, 0, type, value);
  }

  @Override
  public void events(long track, int count, int type1, long value1, int type2, long value2, int type3, long value3,
      int type4, long value4) {
    long time = System.nanoTime();
    for (int index = 1; index <= count; index++) {
      add(Records.EVENT, track, NOW, time, index == 1 ? type1 : index == 2 ? type2 : index == 3 ? type3 : type4,
          index == 1 ? value1 : index == 2 ? value2 : index == 3 ? value3 : value4);
    }
  }

  @Override
  public void eventArrays(long track, int[] types, long[] values) {
    if (types == null || values == null || types.length != values.length) {
      refuse("Wrapper.nEvent needs two arrays of one length; other calls are dropped");
      return;
    }
    long time = System.nanoTime();
    for (int index = 0; index < types.length; index++) {
      add(Records.EVENT, track, NOW, time, types[index], values[index]);
    }
  }

  @Override
  public void real(long track, int clock, long time, int type, double value) {
    add(Records.REAL, track, clock, timeOf(clock, time), type, Double.doubleToRawLongBits(value));
  }

  @Override
  public void mark(long track, int clock, long time, String text) {
    if (isGiven(text)) {
      addText(Records.MARK, track, clock, timeOf(clock, time), 0, text);
    }
  }

  @Override
  public void message(long track, int clock, long time, boolean isSend, int partner, int tag, long size, long id) {
    Run run = lifecycle.run();
    if (run != null) {
      long head = Records.head(isSend ? Records.SEND : Records.RECEIVE, clock, tag, Records.REST + 2);
      run.add(head, track, timeOf(clock, time), id, size, partner, null);
    }
  }

  @Override
  public long beginFlow(long track, int clock, long time) {
    long flow = lastFlow.incrementAndGet();
    return add(Records.BEGIN_FLOW, track, clock, timeOf(clock, time), 0, flow) != 0 ? flow : 0;
  }

  @Override
  public void endFlow(long track, int clock, long time, long flow) {
    add(Records.END_FLOW, track, clock, timeOf(clock, time), 0, flow);
  }

  Keys keys() {
    return keys;
  }

  Categories categories() {
    return categories;
  }

  private boolean isGiven(String mark) {
    if (mark == null) {
      refuse("a mark was given null for its text; such calls are dropped");
    }
    return mark != null;
  }

  private void setPaused(boolean isPaused) {
    Run run = lifecycle.run();
    if (run != null) {
      run.setPaused(isPaused);
    }
  }

  private long add(int kind, long track, int clock, long time, int operand, long value) {
    Run run = lifecycle.run();
    return run != null ? run.add(Records.head(kind, clock, operand, Records.REST), track, time, value, 0, 0, null) : 0;
  }

  private void addNumber(int kind, long track, long subject, int key, long bits) {
    Run run = lifecycle.run();
    if (run != null && run.isOpen()) {
      run.add(Records.head(kind, NOW, 0, Records.REST + 1), track, key, subject, bits, 0, null);
    }
  }

  // The buffer itself stands for each of its texts in turn, so that nothing is allocated.
  private void addPacked(long track, long subject, CharBuffer packed) {
    char[] units = packed.array();
    for (int at = 0, end = packed.position(); at < end;) {
      int key = units[at++];
      int type = units[at++];
      if (type == Attributes.TEXT) {
        int first = at + 1;
        at = first + units[at];
        ((Buffer) packed).limit(at).position(first);
        addText(Records.TEXT_ATTRIBUTE, track, NOW, key, subject, packed);
      } else {
        long bits = 0;
        for (int shift = 0; shift < Long.SIZE; shift += Character.SIZE) {
          bits |= (long) units[at++] << shift;
        }
        int kind = type == Attributes.REAL ? Records.REAL_ATTRIBUTE : Records.INTEGER_ATTRIBUTE;
        addNumber(kind, track, subject, key, bits);
      }
    }
  }

  private void addText(int kind, long track, int clock, long time, long value, CharSequence text) {
    Run run = lifecycle.run();
    if (run != null) {
      // One more than fits, so that the cut does not fall inside a pair of surrogates.
      int length = Math.min(text.length(), Packets.MOST_TEXT_BYTES + 1);
      long head = Records.head(kind, clock, length, Records.REST + (length + 3) / 4);
      run.add(head, track, time, value, 0, 0, text);
    }
  }

  private static long subjectOf(int region, long scope) {
    return region != 0 ? scope : Records.INNERMOST;
  }

  private static long timeOf(int clock, long time) {
    return clock == NOW ? System.nanoTime() : time;
  }
}
