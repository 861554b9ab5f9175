package com.example;

/** A program that knows nothing of tracing. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    System.out.println(total(arguments.length));
  }

  private static int total(int count) {
    return count * count;
  }
}
