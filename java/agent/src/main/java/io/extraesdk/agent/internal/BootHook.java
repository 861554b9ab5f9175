package io.extraesdk.agent.internal;

import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.SimpleRemapper;

/**
 * The copy of {@link Hook} in {@code java.lang}: the one package that every module reads and that even isolating
 * class loaders pass on. Extending the boot class path instead would make the JVM drop its class-data archive.
 */
final class BootHook {
  static final String NAME = "java/lang/ExtraeHook";
  private static final String TEMPLATE = "io/extraesdk/agent/internal/Hook";

  private final Class<?> type;

  BootHook(OpenCalls calls, Instrumentation instrumentation) throws IOException, ReflectiveOperationException {
    ClassWriter writer = new ClassWriter(0);
    try (InputStream input = BootHook.class.getClassLoader().getResourceAsStream(TEMPLATE + ".class")) {
      new ClassReader(input).accept(new ClassRemapper(writer, new SimpleRemapper(Opcodes.ASM9, TEMPLATE, NAME)), 0);
    }
    type = BootClasses.define(writer.toByteArray(), instrumentation);
    type.getMethod("connect", IntUnaryOperator.class, ToIntFunction.class, IntConsumer.class)
        .invoke(null, calls, calls, calls);
  }

  /**
   * Asking also makes the JVM remember the answer, so instrumented code never has to call its loader, which may
   * itself be instrumented. It takes no new lock: the JVM is about to ask the same loader for a superclass.
   */
  boolean isVisibleFrom(ClassLoader loader) {
    try {
      return Class.forName(type.getName(), false, loader) == type;
    } catch (ClassNotFoundException | LinkageError | RuntimeException refused) {
      return false;
    }
  }

  int missedCalls() {
    try {
      return (Integer) type.getMethod("missedCalls").invoke(null);
    } catch (ReflectiveOperationException impossible) {
      throw new IllegalStateException(impossible);
    }
  }
}
