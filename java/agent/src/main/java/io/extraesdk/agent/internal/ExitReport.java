package io.extraesdk.agent.internal;

/** Says, as the JVM ends, what was asked for and is not in the trace. */
final class ExitReport implements Runnable {
  private final Selection selection;
  private final Omissions omissions;
  private final BootHook hook;
  private final Warnings warnings;

  ExitReport(Selection selection, Omissions omissions, BootHook hook, Warnings warnings) {
    this.selection = selection;
    this.omissions = omissions;
    this.hook = hook;
    this.warnings = warnings;
  }

  @Override
  public void run() {
    OwnWork.begin(); // for good, since this thread does nothing else
    selection.reportUnmatched(warnings);
    omissions.report(warnings);
    int missed = (Integer) hook.call("missedCalls");
    if (missed > 0) {
      warnings.warn("calls that were not traced because the stack or the heap was full: " + missed);
    }
  }
}
