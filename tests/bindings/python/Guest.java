import io.extraesdk.Scope;
import io.extraesdk.Tracer;

/** The Java part of a process that has three languages. */
final class Guest {
  private Guest() {}

  static void work() {
    try (Scope scope = Tracer.region("Java")) {
      Thread.yield();
    }
  }
}
