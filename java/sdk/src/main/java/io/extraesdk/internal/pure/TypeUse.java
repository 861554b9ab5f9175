package io.extraesdk.internal.pure;

import io.extraesdk.internal.Definitions;

/** How an event type has been written so far, which tells whether later definitions call for a rewrite. */
final class TypeUse {
  private final int number;
  private final Definitions.Type type;
  private final String firstName;
  private boolean wasCounter;
  // When a value first had no label, or -1.
  private int labelCountAtFirstGap = -1;
  private boolean isRetired;

  TypeUse(int number, Definitions.Type type) {
    this.number = number;
    this.type = type;
    firstName = type.name();
  }

  int number() {
    return number;
  }

  String name() {
    String name = type.name();
    return name.isEmpty() ? "Type " + Integer.toUnsignedString(number) : name;
  }

  String unit() {
    return type.unit();
  }

  /** Decides the shape of a new track. */
  boolean chooseCounter() {
    boolean isCounter = !type.hasSlices();
    wasCounter |= isCounter;
    return isCounter;
  }

  /** Null if the value has none. */
  String label(long value) {
    int count = type.labelCount();
    String label = type.label(value);
    if (label == null && labelCountAtFirstGap < 0) {
      labelCountAtFirstGap = count;
    }
    // Extrae's types with a single slice call it "Begin", which Paraver shows under the name of the type.
    return "Begin".equals(label) && count - (type.label(0) != null ? 1 : 0) == 1 ? name() : label;
  }

  boolean isOutdated() {
    return !firstName.equals(type.name()) || wasCounter && type.hasSlices()
        || labelCountAtFirstGap >= 0 && labelCountAtFirstGap < type.labelCount();
  }

  boolean isRetired() {
    return isRetired;
  }

  void retire() {
    isRetired = true;
  }
}
