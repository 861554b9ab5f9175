package io.extraesdk;

import io.extraesdk.internal.Backends;
import io.extraesdk.internal.Calls;

/**
 * Something that has one value at a time on each thread, such as the phase of a computation. Viewers draw each
 * labelled value as a slice that lasts until the next. See {@link EnumType} for the values of an enum.
 */
public final class EventType {
  private final int number;

  private EventType(int number) {
    this.number = number;
  }

  /** A type whose number follows from its name, so that all processes and runs agree on it. */
  public static EventType named(String name) {
    return new EventType(Backends.definer().defineType(name));
  }

  /** A type with a number of your choice, for Paraver views that expect it. */
  public static EventType numbered(int number, String name) {
    Backends.definer().labelType(number, name, null, null);
    return new EventType(number);
  }

  // The number follows from the full name. If another type has it already, this one gets the next.
  static EventType derived(int number, String fullName, String name) {
    return new EventType(Backends.definer().defineTypeAs(number, fullName, name));
  }

  /** Names a value, before or after its use. The first label for a value stands. Returns this type. */
  public EventType label(long value, String label) {
    Backends.definer().defineValue(number, value, label);
    return this;
  }

  /** From now on it has this value on the calling thread. */
  public void set(long value) {
    Calls.event(number, value);
  }

  /** Sets it to 0, which means that it has no value. */
  public void end() {
    set(0);
  }

  /** Its number in the trace, for {@link Tracer#event(int, long, int, long)} and {@link Track#event}. */
  public int number() {
    return number;
  }
}
