package io.extraesdk;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Asks the agent to show a method, or every method of a type, as a region. A Kotlin {@code suspend} function, and a
 * method that returns a {@code CompletableFuture} or a {@code CompletionStage}, is a span that lasts until it has its
 * result. Without the agent the annotation does nothing.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target({ElementType.METHOD, ElementType.CONSTRUCTOR, ElementType.TYPE})
public @interface Traced {
  /** The region's name. By default, that of the class and the method. */
  String value() default "";

  /** The region's category. By default, that of the type's annotation, or none. */
  String category() default "";
}
