package io.extraesdk.agent;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;

/**
 * The entry point of {@code -javaagent:extrae-agent.jar=OPTIONS}. Options are separated by commas:
 * {@code include=PATTERN}, {@code exclude=PATTERN}, {@code annotation=CLASS}, {@code list=FILE},
 * {@code output=FILE}, and the switches {@code gc}, {@code exceptions}, {@code threads} and {@code always}, which
 * take {@code on} or {@code off}.
 */
public final class Agent {
  private static boolean hasStarted;

  private Agent() {}

  /**
   * Called by the JVM before the program's {@code main}. It never throws, since that would abort the JVM.
   *
   * @param options the text after the jar's name, or null
   * @param instrumentation the JVM's
   */
  public static synchronized void premain(String options, Instrumentation instrumentation) {
    if (hasStarted) {
      System.err.println("extrae: the agent was given twice; only the first one's options apply");
      return;
    }
    hasStarted = true;
    try {
      PrivateLoader.ofOwnJar().loadClass("io.extraesdk.agent.internal.Startup")
          .getMethod("run", String.class, Instrumentation.class).invoke(null, options, instrumentation);
    } catch (Throwable failure) {
      Throwable cause = failure instanceof InvocationTargetException ? failure.getCause() : failure;
      System.err.println("extrae: the agent could not start, and the program runs without it: " + cause);
    }
  }
}
