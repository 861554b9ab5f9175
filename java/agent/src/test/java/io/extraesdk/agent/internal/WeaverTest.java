package io.extraesdk.agent.internal;

import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Bytecode that javac does not write. The JVM verifies and runs each result. */
class WeaverTest implements Opcodes, Sites.Factory {
  private final List<String> calls = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private ClassWriter writer;

  @ParameterizedTest
  @ValueSource(ints = {V1_1, V1_5, V1_6, V1_8})
  void aLoopAtTheFirstInstructionEntersOnce(int version) throws Exception {
    begin(version);
    method("run", "(JI)J", code -> {
      Label top = new Label();
      code.visitLabel(top);
      code.visitIincInsn(2, -1);
      code.visitVarInsn(ILOAD, 2);
      code.visitJumpInsn(IFGT, top);
      code.visitInsn(ICONST_0); // left under the result
      code.visitVarInsn(LLOAD, 0);
      code.visitInsn(LRETURN);
    });
    assertEquals(7L, load().getMethod("run", long.class, int.class).invoke(null, 7L, 5));
    assertEquals(asList("+Made.run", "-Made.run"), calls);
  }

  @Test
  void anExceptionFromASubroutineClosesTheCall() throws Exception {
    begin(V1_4);
    method("run", "()V", code -> {
      Label subroutine = new Label();
      code.visitJumpInsn(JSR, subroutine);
      code.visitInsn(RETURN);
      code.visitLabel(subroutine);
      code.visitVarInsn(ASTORE, 0);
      code.visitInsn(ICONST_1);
      code.visitInsn(ICONST_0);
      code.visitInsn(IDIV);
      code.visitInsn(POP);
      code.visitVarInsn(RET, 0);
    });
    Class<?> made = load();
    Throwable thrown = assertThrows(InvocationTargetException.class, () -> made.getMethod("run").invoke(null));
    assertEquals(ArithmeticException.class, thrown.getCause().getClass());
    assertEquals(asList("+Made.run", "-Made.run"), calls);
  }

  @Test
  void aMethodWithNoRoomLeftIsReportedAndItsNeighboursAreTraced() throws Exception {
    begin(V1_8);
    method("huge", "()V", code -> padded(code, 65530));
    method("small", "()V", code -> padded(code, 0));
    Class<?> made = load();
    made.getMethod("huge").invoke(null);
    made.getMethod("small").invoke(null);
    assertEquals(asList("+Made.small", "-Made.small"), calls);
    assertEquals(asList("Made.huge was not traced, because it would pass the JVM's limit of 64 KiB"), warnings);
  }

  @Test
  void aJumpThatOutgrowsSixteenBitsStillVerifies() throws Exception {
    begin(V1_8);
    method("run", "(I)V", code -> {
      Label far = new Label();
      code.visitVarInsn(ILOAD, 0);
      code.visitJumpInsn(IFEQ, far);
      padded(code, 32762);
      code.visitLabel(far);
      code.visitInsn(RETURN);
    });
    load().getMethod("run", int.class).invoke(null, 0);
    assertEquals(asList("+Made.run", "-Made.run"), calls);
  }

  @Test
  void aConstructorWithTwoCallsOfSuperIsReported() {
    begin(V1_8);
    method("<init>", "(Z)V", code -> {
      Label other = new Label();
      code.visitVarInsn(ILOAD, 1);
      code.visitJumpInsn(IFEQ, other);
      callSuperAndReturn(code);
      code.visitLabel(other);
      callSuperAndReturn(code);
    });
    assertNull(weave());
    assertTrue(warnings.get(0).startsWith("Made.<init> was not traced"));
  }

  @Test
  void anEmptyFinalizerStaysEmpty() {
    begin(V1_8);
    method("finalize", "()V", code -> padded(code, 0));
    assertNull(weave());
  }

  @Test
  void aReturnThatThrowsLeavesOnce() throws Exception {
    begin(V1_8);
    method("run", "(Ljava/lang/Object;)V", code -> {
      code.visitVarInsn(ALOAD, 0);
      code.visitInsn(MONITORENTER); // never released, so the return fails
      code.visitInsn(RETURN);
    });
    Class<?> made = load();
    assertThrows(InvocationTargetException.class, () -> made.getMethod("run", Object.class).invoke(null, this));
    assertEquals(asList("+Made.run", "-Made.run"), calls);
  }

  private static void padded(MethodVisitor code, int size) {
    for (int index = 0; index < size; index++) {
      code.visitInsn(NOP);
    }
    code.visitInsn(RETURN);
  }

  private static void callSuperAndReturn(MethodVisitor code) {
    code.visitVarInsn(ALOAD, 0);
    code.visitMethodInsn(INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
    code.visitInsn(RETURN);
  }

  private void begin(int version) {
    writer = new ClassWriter((version & 0xFFFF) >= V1_6 ? ClassWriter.COMPUTE_FRAMES : ClassWriter.COMPUTE_MAXS);
    writer.visit(version, ACC_PUBLIC, "Made", null, "java/lang/Object", null);
  }

  private void method(String name, String descriptor, Consumer<MethodVisitor> body) {
    boolean isStatic = !name.equals("<init>") && !name.equals("finalize");
    MethodVisitor code = writer.visitMethod(ACC_PUBLIC | (isStatic ? ACC_STATIC : 0), name, descriptor, null, null);
    body.accept(code);
    code.visitMaxs(0, 0);
  }

  private byte[] weave() {
    Sites sites = new Sites(this);
    MethodCalls methods = new MethodCalls(sites, true);
    Hook.connect(methods, methods, methods, null);
    Omissions omissions = new Omissions();
    Selection selection = new Selection(new Options("include=Made"), Collections.emptyList());
    Weaver weaver = new Weaver(selection, sites, Type.getInternalName(Hook.class), omissions);
    byte[] woven = weaver.weave(writer.toByteArray());
    omissions.report(warnings::add);
    return woven;
  }

  private Class<?> load() {
    byte[] woven = weave();
    return new ClassLoader(getClass().getClassLoader()) {
      Class<?> define() {
        return defineClass("Made", woven, 0, woven.length);
      }
    }.define();
  }

  @Override
  public Site region(Sites.Label label) {
    return new Site() {
      @Override
      int enter() {
        calls.add("+" + label.name());
        return 1;
      }

      @Override
      void leave(int entry) {
        calls.add("-" + label.name());
      }
    };
  }

  @Override
  public Site userFunction(int number, Sites.Label label) {
    return region(label);
  }

  @Override
  public Site exception(String className) {
    return region(new Sites.Label(null, className, "", 0));
  }

  @Override
  public boolean isStarted() {
    return true;
  }
}
