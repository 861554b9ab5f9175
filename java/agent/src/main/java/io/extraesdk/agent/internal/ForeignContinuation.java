package io.extraesdk.agent.internal;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;

/**
 * Stands for a continuation that is no frame, such as that of Java code or a framework, to learn when it resumes.
 * To Kotlin it is one more caller on the coroutine's stack.
 */
final class ForeignContinuation implements InvocationHandler {
  private static final String CONTINUATION = "kotlin.coroutines.Continuation";
  private static final String STACK_FRAME = "kotlin.coroutines.jvm.internal.CoroutineStackFrame";

  private final Object target;
  private final SpanCall call;
  private final Frames frames;

  private ForeignContinuation(Object target, SpanCall call, Frames frames) {
    this.target = target;
    this.call = call;
    this.frames = frames;
  }

  /** Null if the JVM refuses. */
  static Object around(Object target, SpanCall call, Frames frames) {
    OwnWork own = OwnWork.begin();
    try {
      List<Class<?>> interfaces = new ArrayList<>(2);
      addInterfaces(target.getClass(), interfaces);
      return Proxy.newProxyInstance(interfaces.get(0).getClassLoader(), interfaces.toArray(new Class<?>[0]),
          new ForeignContinuation(target, call, frames));
    } catch (RuntimeException refused) {
      return null;
    } finally {
      OwnWork.end(own);
    }
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    switch (method.getName()) {
      case "getCallerFrame":
        return target;
      case "getStackTraceElement":
        return null;
      case "equals":
        return arguments[0] == proxy;
      case "resumeWith":
        end(arguments[0]);
        break;
      default:
        break;
    }
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException wrapped) {
      throw wrapped.getCause();
    }
  }

  private void end(Object outcome) {
    try {
      call.end(frames.failureOf(outcome));
    } catch (VirtualMachineError | LinkageError noRoom) {
      return;
    }
  }

  private static void addInterfaces(Class<?> type, List<Class<?>> found) {
    if ((type.getName().endsWith(CONTINUATION) || type.getName().endsWith(STACK_FRAME)) && !found.contains(type)) {
      found.add(type);
    }
    for (Class<?> each : type.getInterfaces()) {
      addInterfaces(each, found);
    }
    if (type.getSuperclass() != null) {
      addInterfaces(type.getSuperclass(), found);
    }
  }
}
