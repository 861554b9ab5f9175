package io.extraesdk.agent.internal;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** What the bytecode of a Kotlin suspend function says about it. */
final class SuspendFunction {
  private final MethodNode method;

  SuspendFunction(MethodNode method) {
    this.method = method;
  }

  // By the name's end, since a library may have a relocated copy of Kotlin's.
  static boolean isOne(MethodNode method) {
    return method.desc.endsWith("kotlin/coroutines/Continuation;)Ljava/lang/Object;");
  }

  /** The variable of the last parameter. */
  int continuation() {
    int slotsWithThis = Type.getArgumentsAndReturnSizes(method.desc) >> 2;
    return slotsWithThis - ((method.access & Opcodes.ACC_STATIC) != 0 ? 2 : 1);
  }

  String continuationType() {
    Type[] parameters = Type.getArgumentTypes(method.desc);
    return parameters[parameters.length - 1].getInternalName();
  }

  /**
   * The instruction that only a new call reaches, or null without a state machine. One begins by testing whether the
   * continuation is the function's own frame with a negative label, and otherwise makes such a frame.
   */
  AbstractInsnNode creationOfFrame() {
    String frame = null;
    boolean readsLabel = false;
    for (AbstractInsnNode node : method.instructions) {
      if (frame == null && node.getOpcode() == Opcodes.INSTANCEOF) {
        frame = ((TypeInsnNode) node).desc;
      } else if (node.getOpcode() == Opcodes.GETFIELD) {
        FieldInsnNode field = (FieldInsnNode) node;
        readsLabel |= field.owner.equals(frame) && field.name.equals("label") && field.desc.equals("I");
      } else if (readsLabel && node.getOpcode() == Opcodes.NEW && ((TypeInsnNode) node).desc.equals(frame)) {
        return passesContinuation(node) ? node : null;
      }
    }
    return null;
  }

  private boolean passesContinuation(AbstractInsnNode creation) {
    AbstractInsnNode node = creation;
    while (node != null && node.getOpcode() != Opcodes.INVOKESPECIAL) {
      node = node.getNext();
    }
    return node != null && ((MethodInsnNode) node).desc.endsWith(continuationType() + ";)V");
  }
}
