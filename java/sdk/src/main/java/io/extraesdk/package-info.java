/**
 * Shows on a timeline what every thread of a program did. Start at {@link io.extraesdk.Tracer}.
 *
 * <p>Every method may be called from any thread, virtual ones included, and at any time. While tracing is off they
 * do next to nothing. None throws: an unusable argument is reported once on stderr, and counted in the trace.
 * Recording allocates nothing, except for spans. Definitions, such as {@link io.extraesdk.Region#named}, are slower,
 * and belong in {@code static final} fields.
 */
package io.extraesdk;
