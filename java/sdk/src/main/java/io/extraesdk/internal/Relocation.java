package io.extraesdk.internal;

import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;

/**
 * The JVM finds a native method's function by the name of its package, so it finds none once a shading tool has
 * relocated these classes. They then bind each method themselves.
 */
final class Relocation {
  // A shading tool does not recognise the package in this spelling, and leaves it alone.
  private static final String SYMBOL_PREFIX = "Java_io_extraesdk_internal_";

  private Relocation() {}

  /** Call it once the shim is loaded. Throws a LinkageError if a method has no function, as after obfuscation. */
  static void bindNatives() {
    if (!("Java_" + Native.class.getName().replace('.', '_')).equals(SYMBOL_PREFIX + "Native")) {
      bindAll(Native.class, SYMBOL_PREFIX + "Native_");
      bindAll(WrapperNatives.class, SYMBOL_PREFIX + "WrapperNatives_");
    }
  }

  private static void bindAll(Class<?> owner, String prefix) {
    for (Method method : owner.getDeclaredMethods()) {
      if (!Modifier.isNative(method.getModifiers())) {
        continue;
      }
      String name = method.getName();
      String type =
          MethodType.methodType(method.getReturnType(), method.getParameterTypes()).toMethodDescriptorString();
      // This is how JNI tells overloaded methods apart.
      String parameters = type.substring(1, type.indexOf(')')).replace('/', '_').replace(";", "_2").replace("[", "_3");
      if (!bind(owner, name, type, prefix + name) && !bind(owner, name, type, prefix + name + "__" + parameters)) {
        throw new UnsatisfiedLinkError("the shim has no function for " + method);
      }
    }
  }

  /** The shim registers this one as it loads. False if the shim has no such symbol. */
  private static native boolean bind(Class<?> owner, String name, String type, String symbol);
}
