package io.extraesdk;

import io.extraesdk.internal.Calls;

/** A {@link Region} that has been entered, for try-with-resources. All entries of a region share one object. */
public final class Scope implements AutoCloseable {
  static final Scope NOT_RECORDED = new Scope(0);

  private final int region;

  Scope(int region) {
    this.region = region;
  }

  /** Leaves the region. */
  @Override
  public void close() {
    if (this != NOT_RECORDED) {
      Calls.leave(region);
    }
  }
}
