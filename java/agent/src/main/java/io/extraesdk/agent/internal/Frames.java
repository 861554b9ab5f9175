package io.extraesdk.agent.internal;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/**
 * Follows calls through Kotlin's coroutines. A frame is the object with the state of a suspend function or lambda.
 * It belongs to the call that its thread worked for when it was made, and each resumption is work for that call.
 *
 * <p>A suspended call ends when the continuation that it was given resumes, which also holds for tail calls. If that
 * is a frame it is passed on unchanged, since Kotlin dispatches only its own frames.
 */
final class Frames implements Consumer<Object>, BiFunction<Object, Object, Object> {
  /** The base class, without the prefix that a relocated copy of Kotlin's library has. */
  static final String TYPE = "kotlin/coroutines/jvm/internal/BaseContinuationImpl";
  /** Added to it. It holds null, a SpanCall or an Awaited, and Kotlin orders the threads that use one frame. */
  static final String FIELD = "extrae$call";

  private static final String TYPE_NAME = TYPE.replace('/', '.');
  private static final String GENERATOR_NAME = "kotlin.coroutines.jvm.internal.RestrictedContinuationImpl";

  private final Instrumentation instrumentation;
  /** Null for a class that is no frame, or that loaded before the agent. */
  private final ClassValue<Field> fields = new ClassValue<Field>() {
    @Override
    protected Field computeValue(Class<?> type) {
      if (type.getName().endsWith(TYPE_NAME)) {
        return find(type, FIELD);
      }
      return type.getSuperclass() != null ? get(type.getSuperclass()) : null;
    }
  };
  /** Null for any class but that of a failed Result. */
  private final ClassValue<Field> exceptions = new ClassValue<Field>() {
    @Override
    protected Field computeValue(Class<?> type) {
      return type.getName().endsWith("kotlin.Result$Failure") ? find(type, "exception") : null;
    }
  };

  /** A call whose result a frame waits for. With tail calls there are several, as many as were on the stack. */
  private static final class Awaited {
    private final SpanCall call;
    private final Object previous;

    Awaited(SpanCall call, Object previous) {
      this.call = call;
      this.previous = previous;
    }
  }

  Frames(Instrumentation instrumentation) {
    this.instrumentation = instrumentation;
  }

  static boolean isSuspended(Object result) {
    return result instanceof Enum && ((Enum<?>) result).name().equals("COROUTINE_SUSPENDED")
        && result.getClass().getName().endsWith("kotlin.coroutines.intrinsics.CoroutineSingletons");
  }

  /** Returns the continuation whose resumption will end the call, or null if there can be none. */
  Object await(Object continuation, SpanCall call) {
    Field field = fields.get(continuation.getClass());
    if (field != null) {
      Access.write(field, continuation, new Awaited(call, Access.read(field, continuation)));
      return continuation;
    }
    return inherits(continuation.getClass(), TYPE_NAME) ? null : ForeignContinuation.around(continuation, call, this);
  }

  /** The call has given its result without suspending. */
  void stopAwaiting(Object frame, SpanCall call) {
    Field field = fields.get(frame.getClass());
    Object held = Access.read(field, frame);
    if (held instanceof Awaited && ((Awaited) held).call == call) {
      Access.write(field, frame, ((Awaited) held).previous);
    }
  }

  /** Takes a Result, and gives null unless that is a failure. */
  Throwable failureOf(Object outcome) {
    Field field = outcome != null ? exceptions.get(outcome.getClass()) : null;
    return field != null ? (Throwable) Access.read(field, outcome) : null;
  }

  @Override
  public void accept(Object frame) {
    SpanCall call = Work.currentCall();
    Field field = call != null ? fields.get(frame.getClass()) : null;
    if (field != null) {
      Access.write(field, frame, call);
    }
  }

  @Override
  public Object apply(Object continuation, Object outcome) {
    Field field = fields.get(continuation.getClass());
    Object held = field != null ? Access.read(field, continuation) : null;
    while (held instanceof Awaited) {
      ((Awaited) held).call.end(failureOf(outcome));
      held = ((Awaited) held).previous;
      Access.write(field, continuation, held);
    }
    SpanCall call = held != null && !((SpanCall) held).hasEnded() ? (SpanCall) held : null;
    // A span of the program's own stays current, since an element of the coroutine's context may have entered it.
    if (call == null && (field == null || Work.currentCall() == null || isGenerator(continuation))) {
      return null;
    }
    Work work = new Work();
    work.enter(call);
    return work;
  }

  // The body of a sequence runs for whoever asks for the next element.
  private static boolean isGenerator(Object frame) {
    return inherits(frame.getClass(), GENERATOR_NAME);
  }

  private static boolean inherits(Class<?> type, String name) {
    return type != null && (type.getName().endsWith(name) || inherits(type.getSuperclass(), name));
  }

  private Field find(Class<?> type, String name) {
    OwnWork own = OwnWork.begin();
    try {
      return Access.field(type, name, instrumentation);
    } catch (ReflectiveOperationException | RuntimeException unreachable) {
      return null;
    } finally {
      OwnWork.end(own);
    }
  }
}
