package io.extraesdk.nextflow;

import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Collection;
import java.util.Collections;
import nextflow.Session;
import nextflow.processor.TaskHandler;
import nextflow.trace.TraceObserver;
import nextflow.trace.TraceObserverFactory;
import nextflow.trace.TraceRecord;

/**
 * Gives Nextflow its observer, and lets no failure through to the pipeline. The observer is a proxy because Java sees
 * every method of that Groovy trait as abstract, and releases keep adding more.
 */
public final class ObserverFactory implements TraceObserverFactory {
  @Override
  public Collection<TraceObserver> create(Session session) {
    try {
      Settings settings = new Settings(session.getConfig().get("extrae"), session.getRunName(), Messages::warn);
      if (settings.isEnabled()) {
        TracedRun run = new TracedRun(session, settings);
        // After an error in the script, or its call of exit, Nextflow may report no end.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> notifySafely(run, "onFlowComplete", null), "nf-extrae"));
        return Collections.singletonList((TraceObserver) Proxy.newProxyInstance(TraceObserver.class.getClassLoader(),
            new Class<?>[] {TraceObserver.class}, (proxy, method, arguments) -> answer(run, proxy, method, arguments)));
      }
    } catch (IOException failure) {
      Messages.warn("this run is not traced: cannot create the journal: " + failure);
    } catch (Exception | LinkageError failure) {
      Messages.failed("starting", failure);
    }
    return Collections.emptyList();
  }

  private static Object answer(TracedRun run, Object proxy, Method method, Object[] arguments) {
    switch (method.getName()) {
      case "equals":
        return proxy == arguments[0];
      case "hashCode":
        return System.identityHashCode(proxy);
      case "toString":
        return "nf-extrae";
      case "enableMetrics":
        return run.wantsMetrics();
      default:
        notifySafely(run, method.getName(), arguments);
        return method.getReturnType() == boolean.class ? Boolean.FALSE : null;
    }
  }

  private static void notifySafely(TracedRun run, String callback, Object[] arguments) {
    try {
      notify(run, callback, arguments);
    } catch (Exception | LinkageError failure) {
      // Groovy throws checked exceptions without declaring them.
      Messages.failed(callback, failure);
    }
  }

  private static void notify(TracedRun run, String callback, Object[] arguments) {
    switch (callback) {
      case "onProcessPending":
        run.pending((TaskHandler) arguments[0]);
        break;
      case "onProcessSubmit":
        run.submitted((TaskHandler) arguments[0], (TraceRecord) arguments[1]);
        break;
      case "onProcessStart":
        run.started((TaskHandler) arguments[0], (TraceRecord) arguments[1]);
        break;
      case "onProcessComplete":
        run.ended((TaskHandler) arguments[0], (TraceRecord) arguments[1]);
        break;
      case "onProcessCached":
        run.cached((TaskHandler) arguments[0], (TraceRecord) arguments[1]);
        break;
      case "onFlowComplete":
        run.finish();
        break;
      default:
        break;
    }
  }
}
