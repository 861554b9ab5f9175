package io.extraesdk.agent.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Rewrites the classes of the JDK and of Kotlin that tell the agent of exceptions, completions and resumptions. */
final class LibraryWeaver {
  private static final String TAKES_OBJECT = "(Ljava/lang/Object;)V";
  private static final String EXECUTOR = "Ljava/util/concurrent/Executor;";
  private static final String BI_FUNCTION = "java/util/function/BiFunction";
  private static final List<String> FUNCTIONS = Arrays.asList("java/lang/Runnable", "java/util/function/Function",
      "java/util/function/Consumer", "java/util/function/BiConsumer", BI_FUNCTION);
  /** All that give a result to a CompletableFuture that another thread may have. */
  private static final List<String> COMPLETING = Arrays.asList("internalComplete", "completeNull", "completeValue",
      "completeThrowable", "completeRelay", "obtrudeValue", "obtrudeException");

  private final String hook;

  LibraryWeaver(String hook) {
    this.hook = hook;
  }

  byte[] weaveThrowable(byte[] classFile) {
    ClassReader reader = new ClassReader(classFile);
    ClassNode type = Weaver.parse(reader);
    for (MethodNode method : type.methods) {
      if (method.name.equals("<init>")) {
        new MethodWrapper(method, hook, type.version).wrapAsException();
      }
    }
    return Weaver.write(reader, type);
  }

  /** Null if the class lacks one of the methods. The others are copied unparsed, since the program is waiting. */
  byte[] weaveCompletableFuture(byte[] classFile) {
    ClassReader reader = new ClassReader(classFile);
    ClassWriter writer = new ClassWriter(reader, 0);
    List<String> found = new ArrayList<>();
    reader.accept(new ClassVisitor(Opcodes.ASM9, writer) {
      @Override
      public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
        MethodVisitor method = super.visitMethod(access, name, descriptor, signature, thrown);
        if (name.endsWith("Stage") || name.endsWith("Now")) {
          return new AddingStage(method);
        }
        if (!COMPLETING.contains(name) || (access & Opcodes.ACC_STATIC) != 0) {
          return method;
        }
        found.add(name);
        return new Completing(method);
      }
    }, 0);
    return found.containsAll(COMPLETING) ? writer.toByteArray() : null;
  }

  /** Takes the base class of CompletableFuture's dependent stages. */
  byte[] weaveStage(byte[] classFile) {
    ClassReader reader = new ClassReader(classFile);
    ClassNode type = Weaver.parse(reader);
    for (MethodNode method : type.methods) {
      if (method.name.equals("<init>") && method.desc.startsWith('(' + EXECUTOR)) {
        method.instructions.insert(MethodWrapper.listOf(new VarInsnNode(Opcodes.ALOAD, 1),
            new MethodInsnNode(Opcodes.INVOKESTATIC, hook, "stage", '(' + EXECUTOR + ')' + EXECUTOR, false),
            new VarInsnNode(Opcodes.ASTORE, 1)));
      }
    }
    return Weaver.write(reader, type);
  }

  /** Takes Kotlin's BaseContinuationImpl, and adds the field {@link Frames#FIELD}. */
  byte[] weaveFrame(byte[] classFile) {
    ClassReader reader = new ClassReader(classFile);
    ClassNode type = Weaver.parse(reader);
    // Serialization ignores a private transient field, even for the class's version.
    type.visitField(Opcodes.ACC_PRIVATE | Opcodes.ACC_TRANSIENT | Opcodes.ACC_SYNTHETIC, Frames.FIELD,
        "Ljava/lang/Object;", null, null);
    for (MethodNode method : type.methods) {
      if (method.name.equals("<init>")) {
        method.instructions.insert(Prologue.endOf(method), MethodWrapper.listOf(new VarInsnNode(Opcodes.ALOAD, 0),
            new MethodInsnNode(Opcodes.INVOKESTATIC, hook, "created", TAKES_OBJECT, false)));
      } else if (method.name.equals("resumeWith")) {
        new MethodWrapper(method, hook, type.version).wrapAsResumptions(resumptionsIn(method));
      }
    }
    return Weaver.write(reader, type);
  }

  private static List<AbstractInsnNode> resumptionsIn(MethodNode method) {
    List<AbstractInsnNode> calls = new ArrayList<>();
    for (AbstractInsnNode node : method.instructions) {
      String callee = node instanceof MethodInsnNode ? ((MethodInsnNode) node).name : "";
      if (callee.equals("invokeSuspend") || callee.equals("resumeWith")) {
        calls.add(node);
      }
    }
    return calls;
  }

  /** Passes the function, which is the last argument of a dependent stage's constructor, through the hook. */
  private final class AddingStage extends MethodVisitor {
    AddingStage(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
      if (name.equals("<init>") && !owner.contains("$Async") && descriptor.contains(";)")) {
        Type[] arguments = Type.getArgumentTypes(descriptor);
        String function = arguments[arguments.length - 1].getInternalName();
        if (FUNCTIONS.contains(function)) {
          super.visitInsn(function.equals(BI_FUNCTION) ? Opcodes.ICONST_1 : Opcodes.ICONST_0);
          super.visitMethodInsn(Opcodes.INVOKESTATIC, hook, "stageFunction", "(Ljava/lang/Object;Z)Ljava/lang/Object;",
              false);
          super.visitTypeInsn(Opcodes.CHECKCAST, function);
        }
      }
      super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    }

    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
      super.visitMaxs(maxStack + 1, maxLocals);
    }
  }

  private final class Completing extends MethodVisitor {
    Completing(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitInsn(int opcode) {
      if (opcode == Opcodes.IRETURN || opcode == Opcodes.RETURN) {
        callHook();
      }
      super.visitInsn(opcode);
    }

    // The two that obtrude run the dependent stages themselves.
    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
      if (name.equals("postComplete")) {
        callHook();
      }
      super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    }

    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
      super.visitMaxs(maxStack + 1, maxLocals);
    }

    private void callHook() {
      super.visitVarInsn(Opcodes.ALOAD, 0);
      super.visitMethodInsn(Opcodes.INVOKESTATIC, hook, "completed", TAKES_OBJECT, false);
    }
  }
}
