package io.extraesdk.internal;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.ConcurrentHashMap;

/** A group of regions that are switched on and off together. Testing it reads one word of the back end's. */
public final class Category {
  /** As many as the runtime has room for. */
  public static final int MOST = 1000;

  private static final ConcurrentHashMap<String, Category> BY_NAME = new ConcurrentHashMap<>();

  private final String name;
  // Null until it is first tested.
  private volatile ByteBuffer gate;

  private Category(String name) {
    this.name = name;
  }

  /** Null for none, which a null or empty name means. */
  public static Category named(String name) {
    if (name == null || name.isEmpty()) {
      return null;
    }
    Category made = new Category(name);
    Category known = BY_NAME.size() < MOST ? BY_NAME.putIfAbsent(name, made) : BY_NAME.get(name);
    return known != null ? known : made;
  }

  public String name() {
    return name;
  }

  /** Call it only once a back end is loaded. During a pause it may be either. */
  public boolean isOn() {
    ByteBuffer known = gate;
    return (known != null ? known : findGate()).getInt(0) != Backend.CLOSED;
  }

  /** For when another back end has taken over. */
  static void forgetGates() {
    for (Category category : BY_NAME.values()) {
      category.gate = null;
    }
  }

  private ByteBuffer findGate() {
    ByteBuffer found = Backends.get().categoryGate(name).order(ByteOrder.nativeOrder());
    gate = found;
    return found;
  }
}
