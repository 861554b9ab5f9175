package io.extraesdk.agent.internal;

import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.Map;
import java.util.Set;

/** Adds a class to {@code java.lang}. It is all reflection, since the agent is compiled for Java 8. */
final class BootClasses {
  private BootClasses() {}

  static Class<?> define(byte[] classFile, Instrumentation instrumentation) throws ReflectiveOperationException {
    Class<?> module;
    try {
      module = Class.forName("java.lang.Module");
    } catch (ClassNotFoundException java8) {
      return defineOnJava8(classFile);
    }
    // The package is opened to the agent's private class loader alone, so the program gains no access.
    Object base = Class.class.getMethod("getModule").invoke(Object.class);
    Object own = Class.class.getMethod("getModule").invoke(BootClasses.class);
    Instrumentation.class.getMethod("redefineModule", module, Set.class, Map.class, Map.class, Set.class, Map.class)
        .invoke(instrumentation, base, Collections.emptySet(), Collections.emptyMap(),
            Collections.singletonMap("java.lang", Collections.singleton(own)), Collections.emptySet(),
            Collections.emptyMap());
    Object lookup = MethodHandles.class.getMethod("privateLookupIn", Class.class, MethodHandles.Lookup.class)
        .invoke(null, Object.class, MethodHandles.lookup());
    return (Class<?>) MethodHandles.Lookup.class.getMethod("defineClass", byte[].class).invoke(lookup, classFile);
  }

  private static Class<?> defineOnJava8(byte[] classFile) throws ReflectiveOperationException {
    Class<?> unsafe = Class.forName("sun.misc.Unsafe");
    Field instance = unsafe.getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    return (Class<?>) unsafe.getMethod("defineClass", String.class, byte[].class, int.class, int.class,
        ClassLoader.class, ProtectionDomain.class)
        .invoke(instance.get(null), null, classFile, 0, classFile.length, null, null);
  }
}
