package io.extraesdk.agent.internal;

import java.lang.instrument.ClassFileTransformer;
import java.lang.reflect.Field;
import java.security.ProtectionDomain;
import org.objectweb.asm.ClassReader;

/** Sees every class as it loads. One that cannot be instrumented loads as it is. */
final class Transformer implements ClassFileTransformer {
  /** The tracer itself, and the stubs that reflection generates, whose loaders resolve nothing new. */
  private static final String[] NEVER_TRACED =
      {"io/extraesdk/", "es/bsc/cepbatools/extrae/", "sun/reflect/", "jdk/internal/reflect/"};

  private final ClassLoader ownLoader = Transformer.class.getClassLoader();
  private final Selection selection;
  private final Weaver weaver;
  private final LibraryWeaver libraries = new LibraryWeaver(BootHook.NAME);
  private final BootHook hook;
  private final Omissions omissions;
  private final boolean showsExceptions;

  Transformer(Selection selection, Sites sites, BootHook hook, Omissions omissions, boolean showsExceptions) {
    this.selection = selection;
    this.hook = hook;
    this.omissions = omissions;
    this.showsExceptions = showsExceptions;
    weaver = new Weaver(selection, sites, BootHook.NAME, omissions);
  }

  @Override
  public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
    // Not by `redefined`: JDK 25 also passes Throwable there for classes that load while it is being changed.
    boolean isThrowable = showsExceptions && "java/lang/Throwable".equals(name);
    // Recording runs on the boot loader's classes, so tracing them would recurse. This test must load no class.
    if (loader == null && !isThrowable || loader == ownLoader) {
      return null;
    }
    try {
      if (isThrowable) {
        return libraries.weaveThrowable(bytes);
      }
      byte[] chosen = weaveIfChosen(loader, name, bytes);
      return takesFrameField(loader, name, redefined) ? libraries.weaveFrame(chosen != null ? chosen : bytes) : chosen;
    } catch (RuntimeException | LinkageError | VirtualMachineError failure) {
      omissions.add("its class file could not be rewritten (" + failure + ")", String.valueOf(name).replace('/', '.'));
      return null;
    }
  }

  // Kotlin's base class may load before any suspend function. Once it has loaded, its fields must stay as they are.
  private boolean takesFrameField(ClassLoader loader, String name, Class<?> redefined) {
    if (name == null || !name.endsWith(Frames.TYPE) || !hook.isVisibleFrom(loader)) {
      return false;
    }
    if (redefined == null || !redefined.getName().equals(name.replace('/', '.'))) {
      return true;
    }
    for (Field field : redefined.getDeclaredFields()) {
      if (field.getName().equals(Frames.FIELD)) {
        return true;
      }
    }
    return false;
  }

  private byte[] weaveIfChosen(ClassLoader loader, String givenName, byte[] bytes) {
    String name = givenName != null ? givenName : new ClassReader(bytes).getClassName();
    for (String prefix : NEVER_TRACED) {
      if (name.startsWith(prefix)) {
        return null;
      }
    }
    String className = name.replace('/', '.');
    byte[] woven = selection.mayChooseFrom(className, bytes) ? weaver.weave(bytes) : null;
    if (woven != null && !hook.isVisibleFrom(loader)) {
      omissions.add("its loader, a " + loader.getClass().getName() + ", hides part of java.lang", className);
      return null;
    }
    return woven;
  }
}
