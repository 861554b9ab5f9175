package io.extraesdk.agent.internal;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** The part of a constructor up to its call of super or this. */
final class Prologue {
  private Prologue() {}

  /** That call, or null unless it is the only way into the rest of the code. Groovy may emit several. */
  static AbstractInsnNode endOf(MethodNode constructor) {
    AbstractInsnNode call = null;
    int unconstructed = 0;
    for (AbstractInsnNode node : constructor.instructions) {
      if (node.getOpcode() == Opcodes.NEW) {
        unconstructed++;
      } else if (node.getOpcode() == Opcodes.INVOKESPECIAL && ((MethodInsnNode) node).name.equals("<init>")) {
        if (unconstructed > 0) {
          unconstructed--;
        } else if (call == null) {
          call = node;
        } else {
          return null;
        }
      }
    }
    return call == null || isCrossed(constructor, constructor.instructions.indexOf(call)) ? null : call;
  }

  private static boolean isCrossed(MethodNode constructor, int border) {
    InsnList code = constructor.instructions;
    for (AbstractInsnNode node : code) {
      for (LabelNode target : targetsOf(node)) {
        if (code.indexOf(node) < border != code.indexOf(target) < border) {
          return true;
        }
      }
    }
    for (TryCatchBlockNode block : constructor.tryCatchBlocks) {
      boolean isBefore = code.indexOf(block.handler) < border;
      if (code.indexOf(block.start) < border != isBefore || code.indexOf(block.end) < border != isBefore) {
        return true;
      }
    }
    return false;
  }

  private static List<LabelNode> targetsOf(AbstractInsnNode node) {
    List<LabelNode> targets = new ArrayList<>();
    if (node instanceof JumpInsnNode) {
      targets.add(((JumpInsnNode) node).label);
    } else if (node instanceof TableSwitchInsnNode) {
      targets.addAll(((TableSwitchInsnNode) node).labels);
      targets.add(((TableSwitchInsnNode) node).dflt);
    } else if (node instanceof LookupSwitchInsnNode) {
      targets.addAll(((LookupSwitchInsnNode) node).labels);
      targets.add(((LookupSwitchInsnNode) node).dflt);
    }
    return targets;
  }
}
