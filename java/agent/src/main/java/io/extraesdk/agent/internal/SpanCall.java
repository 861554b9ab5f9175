package io.extraesdk.agent.internal;

import io.extraesdk.Span;
import java.util.concurrent.CompletionException;

/** One call of a method that is shown as a span. */
final class SpanCall {
  private final Span span;
  private volatile boolean hasEnded;

  SpanCall(Span span) {
    this.span = span;
  }

  Span span() {
    return span;
  }

  boolean hasEnded() {
    return hasEnded;
  }

  /** {@code failure} may be null. Later calls do nothing. */
  void end(Throwable failure) {
    hasEnded = true;
    try {
      if (failure != null) {
        // A subclass's getCause would be the program's code.
        Throwable cause = failure.getClass() == CompletionException.class ? failure.getCause() : null;
        span.attribute("error", (cause != null ? cause : failure).getClass().getName());
      }
    } finally {
      span.end(); // a first attribute may need more stack than the beginning has reserved
    }
  }
}
