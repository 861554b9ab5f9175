package io.extraesdk.agent.internal;

import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.SimpleRemapper;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * The copy of {@link Hook} in {@code java.lang}: the one package that every module reads and that even isolating
 * class loaders pass on. Extending the boot class path instead would make the JVM drop its class-data archive.
 */
final class BootHook {
  static final String NAME = "java/lang/ExtraeHook";
  private static final String TEMPLATE = "io/extraesdk/agent/internal/Hook";
  /** 12 KiB, as in the SDK's StackReserve. The JVM checks for that room in compiled code too. */
  private static final int RESERVED_VARIABLES = 1536;

  private final Class<?> type;

  BootHook(Instrumentation instrumentation) throws IOException, ReflectiveOperationException {
    ClassNode copy = new ClassNode();
    try (InputStream input = BootHook.class.getClassLoader().getResourceAsStream(TEMPLATE + ".class")) {
      new ClassReader(input).accept(new ClassRemapper(copy, new SimpleRemapper(Opcodes.ASM9, TEMPLATE, NAME)), 0);
    }
    for (MethodNode method : copy.methods) {
      if (method.name.equals("enterWithReserve")) {
        method.maxLocals += RESERVED_VARIABLES;
      }
    }
    ClassWriter writer = new ClassWriter(0);
    copy.accept(writer);
    type = Access.define(writer.toByteArray(), instrumentation);
  }

  /** Calls the method of that name, which is one of those that connect the hook or ask it something. */
  Object call(String name, Object... arguments) {
    try {
      for (Method method : type.getMethods()) {
        if (method.getName().equals(name)) {
          return method.invoke(null, arguments);
        }
      }
      throw new NoSuchMethodException(name);
    } catch (ReflectiveOperationException impossible) {
      throw new IllegalStateException(impossible);
    }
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
}
