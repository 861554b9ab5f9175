package io.extraesdk.agent.internal;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Rewrites class files. It adds no member, so reflection and serialization see no change. */
final class Weaver {
  private final Selection selection;
  private final Sites sites;
  private final String hook;
  private final Omissions omissions;

  Weaver(Selection selection, Sites sites, String hook, Omissions omissions) {
    this.selection = selection;
    this.sites = sites;
    this.hook = hook;
    this.omissions = omissions;
  }

  /** Null if no method is chosen. */
  byte[] weave(byte[] classFile) {
    ClassReader reader = new ClassReader(classFile);
    Set<String> tooLarge = new HashSet<>();
    while (true) {
      ClassNode type = parse(reader);
      try {
        return wrapChosen(type, tooLarge) ? write(reader, type) : null;
      } catch (MethodTooLargeException overflow) {
        if (!tooLarge.add(overflow.getMethodName() + overflow.getDescriptor())) {
          throw overflow;
        }
        omissions.add("it would pass the JVM's limit of 64 KiB", nameOf(type) + '.' + overflow.getMethodName());
      }
    }
  }

  byte[] weaveThrowable(byte[] classFile) {
    ClassReader reader = new ClassReader(classFile);
    ClassNode type = parse(reader);
    for (MethodNode method : type.methods) {
      if (method.name.equals("<init>")) {
        new MethodWrapper(method, hook, type.version).wrapAsException();
      }
    }
    return write(reader, type);
  }

  private boolean wrapChosen(ClassNode type, Set<String> tooLarge) {
    AnnotationNode onType = chosenAmong(type.visibleAnnotations, type.invisibleAnnotations);
    boolean hasChanged = false;
    for (MethodNode method : type.methods) {
      if (isWorthTracing(method) && !tooLarge.contains(method.name + method.desc)) {
        hasChanged |= wrapIfChosen(type, onType, method);
      }
    }
    return hasChanged;
  }

  private boolean wrapIfChosen(ClassNode type, AnnotationNode onType, MethodNode method) {
    String className = nameOf(type);
    AnnotationNode own = chosenAmong(method.visibleAnnotations, method.invisibleAnnotations);
    boolean inherits = onType != null && (method.access & Opcodes.ACC_SYNTHETIC) == 0
        && !method.name.equals("<clinit>");
    Selection.Kind kind = selection.kindOf(className, method.name, own != null || inherits);
    if (kind == Selection.Kind.NONE) {
      return false;
    }
    MethodWrapper wrapper = new MethodWrapper(method, hook, type.version);
    if (!wrapper.isPossible()) {
      omissions.add("it has no single call of super or this", className + '.' + method.name);
      return false;
    }
    String name = givenName(own, givenName(onType, className) + '.' + method.name);
    wrapper.wrapAsSite(sites.add(kind, name, sourceOf(type), wrapper.firstLine()));
    return true;
  }

  private static boolean isWorthTracing(MethodNode method) {
    boolean isGlue = (method.access & (Opcodes.ACC_SYNTHETIC | Opcodes.ACC_BRIDGE)) != 0
        && !method.name.startsWith("lambda$");
    return method.instructions.size() > 0 && !isGlue && !isEmptyFinalizer(method);
  }

  // The JVM ignores an empty one. With code in it, every instance would have to be finalized.
  private static boolean isEmptyFinalizer(MethodNode method) {
    if (!method.name.equals("finalize") || !method.desc.equals("()V")) {
      return false;
    }
    AbstractInsnNode first = method.instructions.getFirst();
    while (first.getOpcode() < 0) {
      first = first.getNext();
    }
    return first.getOpcode() == Opcodes.RETURN;
  }

  /** Prefers the SDK's annotation, which can carry a name. */
  private AnnotationNode chosenAmong(List<AnnotationNode> visible, List<AnnotationNode> invisible) {
    List<AnnotationNode> annotations = visible == null ? new ArrayList<AnnotationNode>() : new ArrayList<>(visible);
    if (invisible != null) {
      annotations.addAll(invisible);
    }
    AnnotationNode chosen = null;
    for (AnnotationNode annotation : annotations) {
      if (selection.isChosenAnnotation(annotation.desc)
          && (chosen == null || annotation.desc.equals(Selection.TRACED))) {
        chosen = annotation;
      }
    }
    return chosen;
  }

  private static String givenName(AnnotationNode annotation, String otherwise) {
    if (annotation == null || !annotation.desc.equals(Selection.TRACED) || annotation.values == null) {
      return otherwise;
    }
    for (int index = 0; index < annotation.values.size(); index += 2) {
      if (annotation.values.get(index).equals("value") && !annotation.values.get(index + 1).equals("")) {
        return annotation.values.get(index + 1).toString();
      }
    }
    return otherwise;
  }

  private static String nameOf(ClassNode type) {
    return type.name.replace('/', '.');
  }

  /** The path from the source root, or empty if the class does not say. */
  private static String sourceOf(ClassNode type) {
    return type.sourceFile == null ? "" : type.name.substring(0, type.name.lastIndexOf('/') + 1) + type.sourceFile;
  }

  private static ClassNode parse(ClassReader reader) {
    ClassNode type = new ClassNode();
    reader.accept(type, ClassReader.EXPAND_FRAMES);
    return type;
  }

  // Starting from the reader keeps the constant pool's order, on which attributes unknown to ASM rely.
  private static byte[] write(ClassReader reader, ClassNode type) {
    ClassWriter writer = new ClassWriter(reader, 0);
    type.accept(writer);
    return writer.toByteArray();
  }
}
