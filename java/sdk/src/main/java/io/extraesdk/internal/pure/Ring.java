package io.extraesdk.internal.pure;

import io.extraesdk.internal.Backend;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Records on their way from one thread to the writer. Either one thread owns it, or threads hold its monitor while they
 * add. It starts small, and grows if it is busy. Positions count words, and never wrap.
 */
final class Ring {
  private static final int FIRST_WORDS = 512;
  private static final int MOST_WORDS = 128 * 1024;
  private static final int GROWTH = 4;
  private static final long BUSY_NANOS = 500_000_000;
  private static final int POSITION_BITS = 40;
  private static final long LONGEST_WAIT_MILLIS = 20;
  private static final int MIDDLE = 8;
  private static final AtomicLong SERIALS = new AtomicLong();

  private final Rings rings;
  private final Thread owner;
  private final Row row;
  private final long serial = SERIALS.incrementAndGet() << POSITION_BITS;
  // The end of the records, with a cache line to itself. Its release store pairs with the writer's load, which
  // therefore sees whole records only.
  private final AtomicLongArray end = new AtomicLongArray(2 * MIDDLE);
  // The writer reads it after the end. A larger array holds all that the smaller one had left to read.
  private volatile long[] words = new long[FIRST_WORDS];
  private volatile long consumed;
  // Only the thread that adds uses these.
  private long limit = FIRST_WORDS / 2;
  private long lastHalfFull = System.nanoTime();
  private long chosenTrack;

  /** The owner is null for a ring that threads share. */
  Ring(Rings rings, Thread owner) {
    this.rings = rings;
    this.owner = owner;
    row = owner != null ? new Row(owner.getName(), false) : null;
  }

  Thread owner() {
    return owner;
  }

  /** The owner's. */
  Row row() {
    return row;
  }

  /** The virtual thread of Extrae's that the owner works for, or 0. */
  long chosenTrack() {
    return chosenTrack;
  }

  void choose(long track) {
    chosenTrack = track;
  }

  /** The words that it has taken from the common budget. */
  int growth() {
    return words.length - FIRST_WORDS;
  }

  /**
   * Returns an id that no other record has, or 0 if it was dropped. After the value come the text, or else those
   * of the two further words that the head counts.
   */
  long add(long head, long track, long time, long value, long second, long third, CharSequence text) {
    int count = Records.words(head);
    if (end() + count > limit && !makeRoom(count)) {
      return 0;
    }
    long[] ring = words;
    int mask = ring.length - 1;
    long start = end();
    int at = (int) start;
    ring[at & mask] = head;
    ring[at + Records.TRACK & mask] = track;
    ring[at + Records.TIME & mask] = time;
    ring[at + Records.VALUE & mask] = value;
    if (text != null) {
      putText(ring, at + Records.REST, text, Records.operand(head));
    } else if (count > Records.REST) {
      ring[at + Records.REST & mask] = second;
      if (count > Records.REST + 1) {
        ring[at + Records.REST + 1 & mask] = third;
      }
    }
    // No call follows the one that publishes it, so a StackOverflowError means that nothing was recorded.
    long id = idOf(start);
    end.lazySet(MIDDLE, start + count);
    return id;
  }

  /** Gives the timeline what has been added. The caller holds the run's lock. */
  void drainTo(Timeline timeline) {
    drainTo(timeline, end(), Long.MAX_VALUE);
  }

  /** The same up to that position, and up to the first record that was made after that time. */
  void drainTo(Timeline timeline, long last, long latest) {
    if (consumed < last) {
      timeline.addAll(this, words, consumed, last, latest);
    }
  }

  /** When the next record before that position was made. If there is none, the largest number. */
  long nextTime(long last) {
    return consumed < last ? timeAt(words, consumed) : Long.MAX_VALUE;
  }

  /** The smallest number if the record does not say when it was made. */
  static long timeAt(long[] ring, long position) {
    long head = ring[(int) position & ring.length - 1];
    boolean hasTime = Records.clock(head) == Backend.NOW && !Records.isAttribute(head);
    return hasTime ? ring[(int) position + Records.TIME & ring.length - 1] : Long.MIN_VALUE;
  }

  void consumeTo(long position) {
    consumed = position;
    synchronized (this) {
      notifyAll();
    }
  }

  static String textAt(long[] ring, int at, int length) {
    char[] text = new char[length];
    for (int index = 0; index < length; index++) {
      text[index] = (char) (ring[at + index / 4 & ring.length - 1] >>> 16 * (index % 4));
    }
    return new String(text);
  }

  private static void putText(long[] ring, int at, CharSequence text, int length) {
    for (int first = 0; first < length; first += 4) {
      long word = 0;
      for (int index = Math.min(first + 4, length) - 1; index >= first; index--) {
        word = word << 16 | text.charAt(index);
      }
      ring[at + first / 4 & ring.length - 1] = word;
    }
  }

  long end() {
    return end.get(MIDDLE);
  }

  long idOf(long position) {
    return serial | position & (1L << POSITION_BITS) - 1;
  }

  // It runs once for each half of the ring, so that the writer empties one half while the other fills.
  private boolean makeRoom(int count) {
    long now = System.nanoTime();
    boolean isBusy = now - lastHalfFull < BUSY_NANOS && words.length < MOST_WORDS;
    lastHalfFull = now;
    if (count > words.length || isBusy && rings.canSpare((GROWTH - 1) * words.length)) {
      grow();
    }
    rings.wakeWriter();
    while (end() + count > consumed + words.length) {
      if (count > words.length || !awaitWriter(count)) {
        return false;
      }
    }
    limit = Math.min(consumed + words.length, end() + count + words.length / 2);
    return true;
  }

  private void grow() {
    long[] old = words;
    long[] larger;
    try {
      larger = new long[GROWTH * old.length];
    } catch (OutOfMemoryError full) {
      return;
    }
    for (long position = consumed; position < end(); position++) {
      larger[(int) position & larger.length - 1] = old[(int) position & old.length - 1];
    }
    words = larger;
    rings.spend(larger.length - old.length);
  }

  // Parking instead would use up a permit that the program may be counting on.
  private boolean awaitWriter(int count) {
    if (!rings.mayWait()) {
      return false;
    }
    boolean isInterrupted = Thread.interrupted();
    try {
      synchronized (this) {
        if (end() + count > consumed + words.length) {
          rings.wakeWriter();
          wait(LONGEST_WAIT_MILLIS);
        }
      }
    } catch (InterruptedException interruption) {
      isInterrupted = true;
    } finally {
      if (isInterrupted) {
        Thread.currentThread().interrupt();
      }
    }
    return true;
  }
}
