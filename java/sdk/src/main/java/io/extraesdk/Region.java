package io.extraesdk;

import io.extraesdk.internal.Backends;
import io.extraesdk.internal.Calls;
import io.extraesdk.internal.Category;
import io.extraesdk.internal.ThreadState;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A named stretch of a thread's time. Regions nest.
 *
 * <pre>{@code
 * private static final Region PARSE = Region.named("parse");
 *
 * try (Scope scope = PARSE.enter()) {
 *   parse();
 * }
 * }</pre>
 */
public final class Region {
  // Past this, names are taken to be made up as the program goes, and remembering them would be a leak.
  private static final int MOST_REMEMBERED = 16_384;
  private static final int PLACES = 64;
  private static final ConcurrentHashMap<String, Region> BY_NAME = new ConcurrentHashMap<>();
  private static final ConcurrentHashMap<String, ConcurrentHashMap<String, Region>> BY_CATEGORY =
      new ConcurrentHashMap<>();
  private static final AtomicInteger REMEMBERED = new AtomicInteger();
  // For the entries by name during a pause, which must not define the name.
  private static final Scope[] UNNAMED_SCOPES = new Scope[PLACES];

  private final Category category;
  private final String name;
  private final String file;
  private final int line;
  // 0 until a back end is loaded. Threads may race to set it, since they get the same.
  private int number;
  // By thread id, so that entering allocates nothing. Threads that meet at one place replace each other's.
  private final Scope[] scopes = new Scope[PLACES];

  private Region(String category, String name, String file, int line) {
    this.category = Category.named(category);
    this.name = name;
    this.file = file;
    this.line = line;
    number = Calls.defineRegion(category, name, file, line);
  }

  /** The region of that name. A process has room for 250,000 names. */
  public static Region named(String name) {
    Region region = name != null ? BY_NAME.get(name) : null;
    return region != null ? region : add(null, name);
  }

  /**
   * A region that records only while its category is on; see {@link Tracer#enable}. A null or empty category is none.
   */
  public static Region named(String category, String name) {
    ConcurrentHashMap<String, Region> byName = category != null ? BY_CATEGORY.get(category) : BY_NAME;
    Region region = byName != null && name != null ? byName.get(name) : null;
    return region != null ? region : add(category, name);
  }

  /** A region that also tells where in the source it is. */
  public static Region named(String name, String file, int line) {
    return new Region(null, name, file, line);
  }

  /** The same, in a category. */
  public static Region named(String category, String name, String file, int line) {
    return new Region(category, name, file, line);
  }

  /** False while tracing is off or paused, or its category is off. */
  public boolean isRecording() {
    return Backends.isOpen() && (category == null || category.isOn());
  }

  /**
   * Enters it on the calling thread. Close the result once, on the same thread. Calls that overlap without nesting, as
   * on an event loop, are counted but have no duration; {@link #span} times those.
   */
  public Scope enter() {
    if (!Backends.isOpen()) {
      return skip(scopes);
    }
    Scope scope = closedScope(scopes);
    return category == null || category.isOn() ? scope.open(number()) : scope.skip();
  }

  /** Begins a call of it that may overlap others and end on any thread. It is a part of the current span, if any. */
  public Span span() {
    return isRecording() ? Span.begin(number()) : Span.NOT_RECORDED;
  }

  /** The entry into any region while tracing is off or paused. */
  static Scope skip() {
    return skip(UNNAMED_SCOPES);
  }

  /** Call it only once a back end is loaded. */
  int number() {
    int known = number;
    if (known == 0) {
      known = Backends.get().defineRegion(category != null ? category.name() : null, name, file, line);
      number = known;
    }
    return known;
  }

  private static Scope skip(Scope[] scopes) {
    return Backends.isStarted() ? closedScope(scopes).skip() : Scope.NOT_RECORDED;
  }

  @SuppressWarnings("deprecation") // Java 8 has no threadId
  private static Scope closedScope(Scope[] scopes) {
    long[] thread = ThreadState.current();
    int place = (int) Thread.currentThread().getId() & (PLACES - 1);
    Scope scope = scopes[place];
    if (scope == null || !scope.belongsTo(thread)) {
      scope = new Scope(thread);
      scopes[place] = scope;
    }
    return scope.closedOne();
  }

  private static Region add(String category, String name) {
    Region region = new Region(category, name, null, 0);
    if (name != null && REMEMBERED.get() < MOST_REMEMBERED) {
      REMEMBERED.incrementAndGet();
      if (category != null && !BY_CATEGORY.containsKey(category)) {
        BY_CATEGORY.putIfAbsent(category, new ConcurrentHashMap<>());
      }
      (category != null ? BY_CATEGORY.get(category) : BY_NAME).put(name, region);
    }
    return region;
  }
}
