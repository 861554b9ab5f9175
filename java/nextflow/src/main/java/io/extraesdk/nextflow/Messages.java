package io.extraesdk.nextflow;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lines for the console and for {@code .nextflow.log}. */
final class Messages {
  // The console shows only loggers whose names start like this.
  private static final Logger LOG = LoggerFactory.getLogger("nextflow.extrae");
  private static final Set<String> FAILED = ConcurrentHashMap.newKeySet();

  private Messages() {}

  static void note(String text) {
    LOG.info("nf-extrae: {}", text);
  }

  static void warn(String text) {
    LOG.warn("nf-extrae: {}", text);
  }

  /** Warns once of each step, since what fails for one task will fail for all. */
  static void failed(String step, Throwable cause) {
    if (FAILED.add(step)) {
      warn(step + " failed, so the trace will be incomplete or missing: " + cause);
      LOG.debug("nf-extrae: the cause", cause);
    }
  }
}
