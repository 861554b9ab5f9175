package io.extraesdk.agent.internal;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Turns a method's body into {@code token = Hook.enter(site); try { body } finally { Hook.leave(token); }}, or the
 * same with {@code begin} and {@code finish}. The token is cleared as it is used, since the handler covers that call
 * too. Stack map frames, which must be expanded, are extended rather than computed, since that would load classes.
 */
final class MethodWrapper {
  private static final String OBJECT = "java/lang/Object";
  private static final String OBJECT_OF_TWO = "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;";
  private static final int ADDED_STACK = 4;

  private final MethodNode method;
  private final String hook;
  private final boolean needsFrames;
  private final int token;
  /** In a constructor, the call of super or this. The verifier lets no handler cover it. */
  private final AbstractInsnNode prologueEnd;
  private Object tokenType = Opcodes.INTEGER;

  MethodWrapper(MethodNode method, String hook, int classVersion) {
    this.method = method;
    this.hook = hook;
    needsFrames = (classVersion & 0xFFFF) >= Opcodes.V1_6;
    token = method.maxLocals;
    prologueEnd = isConstructor() ? Prologue.endOf(method) : null;
  }

  boolean isPossible() {
    return !isConstructor() || prologueEnd != null;
  }

  /** 0 if the class has no line numbers. */
  int firstLine() {
    for (AbstractInsnNode node : method.instructions) {
      if (node instanceof LineNumberNode) {
        return ((LineNumberNode) node).line;
      }
    }
    return 0;
  }

  void wrapAsSite(int site) {
    wrap(listOf(new LdcInsnNode(site), call("enter", "(I)I"), new VarInsnNode(Opcodes.ISTORE, token)));
  }

  void wrapAsException() {
    wrap(listOf(new VarInsnNode(Opcodes.ALOAD, 0), call("construct", "(Ljava/lang/Throwable;)I"),
        new VarInsnNode(Opcodes.ISTORE, token)));
  }

  void wrapAsFuture(int site) {
    tokenType = OBJECT;
    wrap(begin(site));
  }

  /** A function with a state machine is called again for each resumption, and that begins nothing. */
  void wrapAsSuspendFunction(int site) {
    tokenType = OBJECT;
    SuspendFunction function = new SuspendFunction(method);
    InsnList begin = begin(site);
    begin.add(listOf(new VarInsnNode(Opcodes.ALOAD, function.continuation()), new VarInsnNode(Opcodes.ALOAD, token),
        call("suspendable", OBJECT_OF_TWO), new TypeInsnNode(Opcodes.CHECKCAST, function.continuationType()),
        new VarInsnNode(Opcodes.ASTORE, function.continuation())));
    AbstractInsnNode creation = function.creationOfFrame();
    if (creation != null) {
      method.instructions.insertBefore(creation, begin);
    }
    wrap(creation != null ? clearToken() : begin);
  }

  /** Each of the calls takes a continuation and an outcome, and runs that continuation. */
  void wrapAsResumptions(List<AbstractInsnNode> calls) {
    tokenType = OBJECT;
    for (AbstractInsnNode each : calls) {
      InsnList resume = exit(Opcodes.RETURN);
      resume.add(listOf(new InsnNode(Opcodes.DUP2), call("resume", OBJECT_OF_TWO),
          new VarInsnNode(Opcodes.ASTORE, token)));
      method.instructions.insertBefore(each, resume);
    }
    wrap(clearToken());
  }

  private void wrap(InsnList entry) {
    InsnList code = method.instructions;
    for (AbstractInsnNode node = isConstructor() ? prologueEnd : code.getFirst(); node != null; node = node.getNext()) {
      if (node instanceof FrameNode) {
        ((FrameNode) node).local = withToken(((FrameNode) node).local);
      } else if (node.getOpcode() >= Opcodes.IRETURN && node.getOpcode() <= Opcodes.RETURN) {
        code.insertBefore(node, exit(node.getOpcode()));
      }
    }
    LabelNode body = new LabelNode();
    entry.add(body);
    if (isConstructor()) {
      code.insert(prologueEnd, entry);
    } else {
      keepFirstLine(entry);
      code.insert(entry);
    }
    addHandler(body);
    method.maxLocals++;
    method.maxStack = Math.max(method.maxStack, 1) + ADDED_STACK;
  }

  // Otherwise a stack trace or a debugger would find no line at the method's start.
  private void keepFirstLine(InsnList entry) {
    int line = firstLine();
    if (line != 0) {
      LabelNode start = new LabelNode();
      entry.insert(new LineNumberNode(line, start));
      entry.insert(start);
    }
  }

  private void addHandler(LabelNode body) {
    InsnList code = method.instructions;
    LabelNode handler = new LabelNode();
    code.add(handler);
    if (needsFrames) {
      Object[] locals = withToken(Collections.emptyList()).toArray();
      code.add(new FrameNode(Opcodes.F_NEW, locals.length, locals, 1, new Object[] {"java/lang/Throwable"}));
    }
    code.add(exit(Opcodes.ATHROW));
    code.add(new InsnNode(Opcodes.ATHROW));
    // Last, so that the method's own handlers come first.
    method.tryCatchBlocks.add(new TryCatchBlockNode(body, handler, handler, null));
  }

  private List<Object> withToken(List<Object> locals) {
    List<Object> extended = new ArrayList<>(locals);
    int slots = 0;
    for (Object type : locals) {
      slots += Opcodes.LONG.equals(type) || Opcodes.DOUBLE.equals(type) ? 2 : 1;
    }
    extended.addAll(Collections.nCopies(token - slots, Opcodes.TOP));
    extended.add(tokenType);
    return extended;
  }

  private InsnList begin(int site) {
    return listOf(new LdcInsnNode(site), call("begin", "(I)Ljava/lang/Object;"),
        new VarInsnNode(Opcodes.ASTORE, token));
  }

  /** What goes before a return or a throw with that opcode. */
  private InsnList exit(int opcode) {
    if (tokenType.equals(Opcodes.INTEGER)) {
      return listOf(new VarInsnNode(Opcodes.ILOAD, token), new InsnNode(Opcodes.ICONST_0),
          new VarInsnNode(Opcodes.ISTORE, token), call("leave", "(I)V"));
    }
    InsnList code = listOf(new InsnNode(opcode == Opcodes.RETURN ? Opcodes.ACONST_NULL : Opcodes.DUP),
        new InsnNode(Opcodes.ACONST_NULL));
    if (opcode == Opcodes.ATHROW) {
      code.add(new InsnNode(Opcodes.SWAP));
    }
    code.add(new VarInsnNode(Opcodes.ALOAD, token));
    code.add(clearToken());
    code.add(call("finish", "(Ljava/lang/Object;Ljava/lang/Throwable;Ljava/lang/Object;)V"));
    return code;
  }

  private InsnList clearToken() {
    return listOf(new InsnNode(Opcodes.ACONST_NULL), new VarInsnNode(Opcodes.ASTORE, token));
  }

  private AbstractInsnNode call(String name, String descriptor) {
    return new MethodInsnNode(Opcodes.INVOKESTATIC, hook, name, descriptor, false);
  }

  private boolean isConstructor() {
    return method.name.equals("<init>");
  }

  static InsnList listOf(AbstractInsnNode... nodes) {
    InsnList list = new InsnList();
    for (AbstractInsnNode node : nodes) {
      list.add(node);
    }
    return list;
  }
}
