package io.extraesdk;

/**
 * An {@link EventType} whose values are the constants of an enum, labelled by their {@code toString}. In the trace
 * a constant's value is its ordinal plus 1, since 0 means none.
 *
 * @param <E> the enum
 */
public final class EnumType<E extends Enum<E>> {
  private static final int FIRST_NUMBER = 1_000_000_000;

  private final EventType type;

  private EnumType(EventType type, Class<E> constants) {
    this.type = type.label(0, "End");
    if (constants != null) {
      for (E constant : constants.getEnumConstants()) {
        type.label(valueOf(constant), constant.toString());
      }
    }
  }

  /** A type that is named after the enum. */
  public static <E extends Enum<E>> EnumType<E> of(Class<E> constants) {
    if (constants == null) {
      return of(null, null);
    }
    // From the full name, since many enums are called State or Phase.
    int number = FIRST_NUMBER + Math.floorMod(constants.getName().hashCode(), FIRST_NUMBER);
    return of(constants, EventType.derived(number, constants.getName(), constants.getSimpleName()));
  }

  /** Labels a type that has a name or number of your choice. */
  public static <E extends Enum<E>> EnumType<E> of(Class<E> constants, EventType type) {
    return new EnumType<>(type != null ? type : EventType.named(null), constants);
  }

  /** From now on it has this value on the calling thread. Null ends it. */
  public void set(E constant) {
    type.set(valueOf(constant));
  }

  /** It now has no value on the calling thread. */
  public void end() {
    type.end();
  }

  /** Its number in the trace. */
  public int number() {
    return type.number();
  }

  /** The constant's value in the trace; 0 for null. */
  public long valueOf(E constant) {
    return constant != null ? constant.ordinal() + 1 : 0;
  }
}
