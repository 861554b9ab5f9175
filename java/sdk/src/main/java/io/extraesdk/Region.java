package io.extraesdk;

import io.extraesdk.internal.Backends;
import io.extraesdk.internal.Calls;
import java.lang.ref.WeakReference;
import java.util.concurrent.ConcurrentHashMap;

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

  private final String name;
  private final String file;
  private final int line;
  // 0 until a back end is loaded. Threads may race to set it, since they get the same.
  private int number;
  // By thread id, so that entering allocates nothing. Threads that meet at one place replace each other's.
  private final Scope[] scopes = new Scope[PLACES];

  private Region(String name, String file, int line) {
    this.name = name;
    this.file = file;
    this.line = line;
    number = Calls.defineRegion(name, file, line);
  }

  /** The region of that name. A process has room for 250,000 names. */
  public static Region named(String name) {
    Region region = name != null ? BY_NAME.get(name) : null;
    if (region == null) {
      region = named(name, null, 0);
      if (name != null && BY_NAME.size() < MOST_REMEMBERED) {
        BY_NAME.put(name, region);
      }
    }
    return region;
  }

  /** A region that also tells where in the source it is. */
  public static Region named(String name, String file, int line) {
    return new Region(name, file, line);
  }

  /**
   * Enters it on the calling thread. Close the result once, on the same thread. Calls that overlap without nesting, as
   * on an event loop, are counted but have no duration.
   */
  @SuppressWarnings("deprecation") // Java 8 has no threadId
  public Scope enter() {
    if (!Backends.isOpen()) {
      return Scope.NOT_RECORDED;
    }
    Thread thread = Thread.currentThread();
    int place = (int) thread.getId() & (PLACES - 1);
    Scope scope = scopes[place];
    if (scope == null || !scope.belongsTo(thread)) {
      scope = new Scope(number(), new WeakReference<>(thread));
      scopes[place] = scope;
    }
    return scope.open();
  }

  /** Call it only once a back end is loaded. */
  int number() {
    int known = number;
    if (known == 0) {
      known = Backends.get().defineRegion(name, file, line);
      number = known;
    }
    return known;
  }
}
