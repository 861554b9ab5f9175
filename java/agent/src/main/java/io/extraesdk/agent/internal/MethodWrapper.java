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
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Turns a method's body into {@code int token = Hook.enter(site); try { body } finally { Hook.leave(token); }}.
 * Stack map frames, which must be expanded, are extended rather than computed, since that would load classes.
 */
final class MethodWrapper {
  private final MethodNode method;
  private final String hook;
  private final boolean needsFrames;
  private final int token;
  /** In a constructor, the call of super or this. The verifier lets no handler cover it. */
  private final AbstractInsnNode prologueEnd;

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
    wrap(new LdcInsnNode(site), call("enter", "(I)I"));
  }

  void wrapAsException() {
    wrap(new VarInsnNode(Opcodes.ALOAD, 0), call("construct", "(Ljava/lang/Throwable;)I"));
  }

  private void wrap(AbstractInsnNode argument, AbstractInsnNode enter) {
    InsnList code = method.instructions;
    for (AbstractInsnNode node = isConstructor() ? prologueEnd : code.getFirst(); node != null; node = node.getNext()) {
      if (node instanceof FrameNode) {
        ((FrameNode) node).local = withToken(((FrameNode) node).local);
      } else if (node.getOpcode() >= Opcodes.IRETURN && node.getOpcode() <= Opcodes.RETURN) {
        code.insertBefore(node, leave());
      }
    }
    LabelNode body = new LabelNode();
    InsnList entry = new InsnList();
    entry.add(argument);
    entry.add(enter);
    entry.add(new VarInsnNode(Opcodes.ISTORE, token));
    entry.add(body);
    if (isConstructor()) {
      code.insert(prologueEnd, entry);
    } else {
      keepFirstLine(entry);
      code.insert(entry);
    }
    addHandler(body);
    method.maxLocals++;
    method.maxStack = Math.max(method.maxStack + 1, 2);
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
    code.add(leave());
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
    extended.add(Opcodes.INTEGER);
    return extended;
  }

  private InsnList leave() {
    InsnList code = new InsnList();
    code.add(new VarInsnNode(Opcodes.ILOAD, token));
    code.add(call("leave", "(I)V"));
    return code;
  }

  private AbstractInsnNode call(String name, String descriptor) {
    return new MethodInsnNode(Opcodes.INVOKESTATIC, hook, name, descriptor, false);
  }

  private boolean isConstructor() {
    return method.name.equals("<init>");
  }
}
