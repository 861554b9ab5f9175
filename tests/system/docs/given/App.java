package com.example;

import io.extraesdk.Tracer;

/** A program that uses the SDK. */
public final class App {
  private App() {}

  public static void main(String[] arguments) {
    Tracer.mark("start");
    Main.main(arguments);
  }
}
