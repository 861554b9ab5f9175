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
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Rewrites the classes that have chosen methods. It adds no member, so reflection and serialization see no change. */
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
    boolean isAnnotated = (own != null || inherits) && !isKotlinForwarder(type, method);
    Selection.Kind kind = selection.kindOf(className, method.name, isAnnotated);
    if (kind == Selection.Kind.NONE) {
      return false;
    }
    MethodWrapper wrapper = new MethodWrapper(method, hook, type.version);
    if (!wrapper.isPossible()) {
      omissions.add("it has no single call of super or this", className + '.' + method.name);
      return false;
    }
    Sites.Label label = new Sites.Label(given(own, "category", given(onType, "category", null)),
        given(own, "value", given(onType, "value", className) + '.' + method.name), sourceOf(type),
        wrapper.firstLine());
    if (isAnnotated && kind == Selection.Kind.REGION) {
      kind = SuspendFunction.isOne(method) ? Selection.Kind.SUSPEND_FUNCTION
          : returnsFuture(method) ? Selection.Kind.FUTURE : kind;
    }
    int site = sites.add(kind, label);
    if (site < 0) {
      omissions.add("there is room for " + Sites.MOST + " methods", className + '.' + method.name);
    } else if (kind == Selection.Kind.SUSPEND_FUNCTION) {
      wrapper.wrapAsSuspendFunction(site);
    } else if (kind == Selection.Kind.FUTURE) {
      wrapper.wrapAsFuture(site);
    } else {
      wrapper.wrapAsSite(site);
    }
    return site >= 0;
  }

  private static boolean returnsFuture(MethodNode method) {
    return method.desc.endsWith(")Ljava/util/concurrent/CompletableFuture;")
        || method.desc.endsWith(")Ljava/util/concurrent/CompletionStage;");
  }

  private static boolean isWorthTracing(MethodNode method) {
    boolean isGlue = (method.access & (Opcodes.ACC_SYNTHETIC | Opcodes.ACC_BRIDGE)) != 0
        && !method.name.startsWith("lambda$");
    return method.instructions.size() > 0 && !isGlue && !isEmptyFinalizer(method);
  }

  /**
   * Kotlin copies annotations to the methods that it writes for JvmOverloads, JvmStatic and delegation. Those call
   * their namesake without a line number, and tracing them would show each call twice.
   */
  private static boolean isKotlinForwarder(ClassNode type, MethodNode method) {
    if (type.sourceFile == null || !type.sourceFile.endsWith(".kt")) {
      return false;
    }
    for (AbstractInsnNode node : method.instructions) {
      if (node instanceof LineNumberNode) {
        return false;
      }
      String callee = node instanceof MethodInsnNode ? ((MethodInsnNode) node).name : "";
      if (callee.equals(method.name) || callee.equals(method.name + "$default")) {
        return true;
      }
    }
    return false;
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

  /** Prefers the SDK's annotation, which can carry a name and a category. */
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

  private static String given(AnnotationNode annotation, String element, String otherwise) {
    if (annotation == null || !annotation.desc.equals(Selection.TRACED) || annotation.values == null) {
      return otherwise;
    }
    for (int index = 0; index < annotation.values.size(); index += 2) {
      if (annotation.values.get(index).equals(element) && !annotation.values.get(index + 1).equals("")) {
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

  static ClassNode parse(ClassReader reader) {
    ClassNode type = new ClassNode();
    reader.accept(type, ClassReader.EXPAND_FRAMES);
    return type;
  }

  // Starting from the reader keeps the constant pool's order, on which attributes unknown to ASM rely.
  static byte[] write(ClassReader reader, ClassNode type) {
    ClassWriter writer = new ClassWriter(reader, 0);
    type.accept(writer);
    return writer.toByteArray();
  }
}
