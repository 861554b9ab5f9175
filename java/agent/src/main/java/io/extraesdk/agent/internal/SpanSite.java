package io.extraesdk.agent.internal;

import io.extraesdk.Region;

/** A method whose calls are spans: a suspend function, or one that returns a future. */
final class SpanSite {
  private final Sites.Label label;
  private final boolean returnsFuture;
  private volatile Region region;

  SpanSite(Sites.Label label, boolean returnsFuture) {
    this.label = label;
    this.returnsFuture = returnsFuture;
  }

  boolean returnsFuture() {
    return returnsFuture;
  }

  String name() {
    return label.name();
  }

  /** It is defined at the first call, so the trace lists only what ran. Defining twice is harmless. */
  Region region() {
    if (region == null) {
      region = Region.named(label.category(), label.name(), label.file(), label.line());
    }
    return region;
  }
}
