package io.extraesdk.internal;

import java.math.BigInteger;
import java.nio.Buffer;
import java.nio.CharBuffer;
import java.util.Arrays;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/**
 * Takes attributes to the back end. Except for a number, call it only while recording. A track, a region and a scope
 * name the call, as in {@link Backend#integerAttribute}.
 *
 * <p>A number or a string goes as it is. Other values, and those of a mark, are packed into the thread's buffer: the
 * key, the type, and then four characters of a number from its lowest bits, or a text's length and characters.
 */
public final class Attributes {
  // As in extrae/attributes.h.
  public static final char INTEGER = 0;
  public static final char REAL = 1;
  public static final char TEXT = 2;
  public static final int MOST_KEYS = 4000;

  // One more than a back end keeps, so that its cut does not fall inside a pair of surrogates.
  private static final int MOST_CHARACTERS = 8001;
  private static final int MOST_EXACT_POWER = 22; // of ten, in a double
  private static final int FIRST_CAPACITY = 128;
  private static final int MOST_KEPT_CAPACITY = 16_384;
  private static final ConcurrentHashMap<String, Key> KEYS = new ConcurrentHashMap<>();
  // The first key with each hash, which spares most calls the map.
  private static final Key[] BY_HASH = new Key[1024];
  private static final ThreadLocal<CharBuffer> BUFFERS = new ThreadLocal<>();

  private static final class Key {
    private final String name;
    private final int number;

    Key(String name, int number) {
      this.name = name;
      this.number = number;
    }
  }

  private Attributes() {}

  public static void put(long track, int region, long scope, String key, long value) {
    Backends.get().integerAttribute(track, region, scope, numberOf(key), value);
  }

  public static void put(long track, int region, long scope, String key, double value) {
    Backends.get().realAttribute(track, region, scope, numberOf(key), value);
  }

  public static void put(long track, int region, long scope, String key, Object value) {
    if (value instanceof String) {
      String text = (String) value;
      Backends.get().textAttribute(track, region, scope, numberOf(key), text, Math.min(text.length(), MOST_CHARACTERS));
    } else if (value != null) {
      CharBuffer packed = pack(takeBuffer(), key, value);
      Backends.get().packedAttributes(track, region, scope, packed);
      giveBack(packed);
    }
  }

  /** A mark with one number, as the bits of that type. */
  public static void mark(String text, String key, char type, long bits) {
    mark(text, packNumber(takeBuffer(), key, type, bits));
  }

  /** {@code more} is null, or has further keys and values in turn. */
  public static void mark(String text, String key, Object value, Object[] more) {
    CharBuffer packed = pack(takeBuffer(), key, value);
    for (int index = 0; more != null && index < more.length; index += 2) {
      if (index + 1 < more.length && more[index] instanceof String) {
        packed = pack(packed, (String) more[index], more[index + 1]);
      } else {
        Calls.refuse("a mark's attributes must be strings and values in turn; others are left out");
      }
    }
    mark(text, packed);
  }

  /** The double nearest to the shortest decimal that is this float. Only extreme magnitudes allocate. */
  public static double widen(float value) {
    if (value == 0 || !Float.isFinite(value)) {
      return value;
    }
    // Rounding to six digits also finds every shorter decimal, and nine always suffice.
    int decimals = 5 - (int) Math.floor(Math.log10(Math.abs(value)));
    for (; Math.abs(decimals) <= MOST_EXACT_POWER; decimals++) {
      double scale = Math.pow(10, Math.abs(decimals));
      double rounded = decimals >= 0 ? Math.rint(value * scale) / scale : Math.rint(value / scale) * scale;
      if ((float) rounded == value) {
        return rounded;
      }
    }
    return Double.parseDouble(Float.toString(value));
  }

  /** For when another back end has taken over. */
  static void forgetKeys() {
    KEYS.clear();
    Arrays.fill(BY_HASH, null);
  }

  private static void mark(String text, CharBuffer packed) {
    Backends.get().markWith(VirtualThreads.track(), text, packed);
    giveBack(packed);
  }

  // Key 0 records nothing.
  private static int numberOf(String key) {
    Key first = key != null ? BY_HASH[key.hashCode() & BY_HASH.length - 1] : null;
    return first != null && key.equals(first.name) ? first.number : find(key);
  }

  private static int find(String key) {
    if (key == null) {
      Calls.refuse("an attribute was given null for its key; such attributes are left out");
      return 0;
    }
    Key known = KEYS.get(key);
    if (known == null) {
      known = new Key(key, Backends.get().defineKey(key));
      if (KEYS.size() < MOST_KEYS) {
        KEYS.put(key, known);
      }
    }
    // Keys that met at one place would take turns, and each store would cost the other threads their cache line.
    int place = key.hashCode() & BY_HASH.length - 1;
    if (BY_HASH[place] == null) {
      BY_HASH[place] = known;
    }
    return known.number;
  }

  // A value's own code may record too, so the thread has no buffer meanwhile.
  private static CharBuffer takeBuffer() {
    CharBuffer buffer = BUFFERS.get();
    if (buffer == null) {
      return CharBuffer.allocate(FIRST_CAPACITY);
    }
    BUFFERS.set(null);
    ((Buffer) buffer).clear();
    return buffer;
  }

  private static void giveBack(CharBuffer buffer) {
    if (buffer.capacity() <= MOST_KEPT_CAPACITY) {
      BUFFERS.set(buffer);
    }
  }

  // That code runs only because tracing is on, so its failure must not reach the program.
  private static CharBuffer pack(CharBuffer buffer, String key, Object value) {
    int start = buffer.position();
    try {
      return packValue(buffer, key, value instanceof Supplier ? ((Supplier<?>) value).get() : value);
    } catch (Throwable failure) {
      if (failure instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      ((Buffer) buffer).position(start);
      Calls.refuse("the value of an attribute threw " + failure.getClass().getName() + "; it is left out");
      return buffer;
    }
  }

  private static CharBuffer packValue(CharBuffer buffer, String key, Object value) {
    if (value instanceof Boolean) {
      return packNumber(buffer, key, INTEGER, (Boolean) value ? 1 : 0);
    }
    if (isInteger(value)) {
      return packNumber(buffer, key, INTEGER, ((Number) value).longValue());
    }
    if (value instanceof Double || value instanceof Float) {
      double real = value instanceof Float ? widen((Float) value) : (Double) value;
      return packNumber(buffer, key, REAL, Double.doubleToRawLongBits(real));
    }
    if (value instanceof Character) {
      return begin(buffer, key, TEXT, 2).put((char) 1).put((Character) value);
    }
    CharSequence text = value == null || value instanceof CharSequence ? (CharSequence) value : value.toString();
    if (text == null) {
      return buffer;
    }
    int length = Math.min(text.length(), MOST_CHARACTERS);
    CharBuffer packed = begin(buffer, key, TEXT, 1 + length).put((char) length);
    for (int index = 0; index < length; index++) {
      packed.put(text.charAt(index));
    }
    return packed;
  }

  private static boolean isInteger(Object value) {
    return value instanceof Number && (value instanceof Integer || value instanceof Long || value instanceof Short
        || value instanceof Byte || value instanceof AtomicInteger || value instanceof AtomicLong
        || value instanceof LongAdder || value instanceof BigInteger && ((BigInteger) value).bitLength() < Long.SIZE);
  }

  private static CharBuffer packNumber(CharBuffer buffer, String key, char type, long bits) {
    CharBuffer packed = begin(buffer, key, type, Long.SIZE / Character.SIZE);
    for (int shift = 0; shift < Long.SIZE; shift += Character.SIZE) {
      packed.put((char) (bits >>> shift));
    }
    return packed;
  }

  // Returns a larger copy if the value would not fit.
  private static CharBuffer begin(CharBuffer buffer, String key, char type, int length) {
    int size = buffer.position() + 2 + length;
    CharBuffer packed =
        size <= buffer.capacity() ? buffer : CharBuffer.allocate(2 * size).put(buffer.array(), 0, buffer.position());
    return packed.put((char) numberOf(key)).put(type);
  }
}
