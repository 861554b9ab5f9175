package io.extraesdk.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.Test;

class DefinitionsTest {
  // The hash has another formula for each range of lengths.
  @Test
  void namesGetTheRuntimesNumbersWithoutTheRuntime() {
    assumeTrue(Backends.load() && Backends.isNative());
    Definer early = new Definitions();
    Definer runtime = Backends.get();
    StringBuilder text = new StringBuilder();
    for (int length = 0; length < 2200; length += length < 300 ? 1 : 61) {
      while (text.length() < length) {
        text.append(length < 100 ? (char) ('!' + length * 7 % 90) : "aé€\0\uD800".charAt(text.length() % 5));
      }
      String name = text.toString();
      assertEquals(runtime.defineType(name), early.defineType(name));
      assertEquals(runtime.defineCounter(name, "bytes"), early.defineCounter(name, "bytes"));
      assertEquals(runtime.defineCounter(name, "pages"), early.defineCounter(name, "pages"));
      assertEquals(runtime.defineCounter(name, null), early.defineCounter(name, null));
      assertEquals(runtime.defineTrack(name), early.defineTrack(name));
    }
  }
}
