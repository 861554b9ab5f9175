package io.extraesdk.agent.internal;

/** Where problems are reported. */
interface Warnings {
  void warn(String problem);
}
