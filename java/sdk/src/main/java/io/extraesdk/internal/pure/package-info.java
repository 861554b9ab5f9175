/**
 * The back end that records in Java alone. Threads append records to rings, and one thread of ours turns those into the
 * packets of a Perfetto trace.
 */
package io.extraesdk.internal.pure;
