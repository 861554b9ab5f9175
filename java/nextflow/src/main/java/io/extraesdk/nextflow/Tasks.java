package io.extraesdk.nextflow;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import nextflow.file.FileHolder;
import nextflow.processor.TaskRun;
import nextflow.trace.TraceRecord;
import org.codehaus.groovy.runtime.InvokerHelper;

/** Reads Nextflow's tasks and records, in ways that hold across its releases. */
final class Tasks {
  private Tasks() {}

  /** A cached task's record has the id from the earlier run, which another task may have now. */
  static int id(TaskRun task) {
    return task.getId().intValue();
  }

  /** The journal's fields, without the values by which Nextflow means "none". The record may be null. */
  static Map<String, Object> fields(TaskRun task, TraceRecord record) {
    Map<String, Object> fields = new HashMap<>();
    if (record != null) {
      // It rejects the names that its release lacks.
      Journal.RECORD_FIELDS.stream().filter(record.keySet()::contains)
          .forEach(name -> fields.put(name, record.get(name)));
    } else {
      fields.put("process", task.getProcessor().getName());
      fields.put("tag", InvokerHelper.getProperty(task.getConfig(), "tag"));
      fields.put("exit", task.getExitStatus());
      if (task.getWorkDir() != null) {
        fields.put("hash", task.getHashLog());
        fields.put("workdir", task.getWorkDirStr());
      }
    }
    fields.put("name", task.getName());
    fields.remove("exit", Integer.MAX_VALUE);
    for (String time : new String[] {"submit", "start", "complete"}) {
      fields.remove(time, 0L);
    }
    return fields;
  }

  static List<Path> inputFiles(TaskRun task) {
    // By name, because its type has changed.
    return collectPaths(InvokerHelper.getProperty(task, "inputFiles"), new ArrayList<>());
  }

  static List<Path> outputFiles(TaskRun task) {
    return collectPaths(InvokerHelper.getProperty(task, "outputs"), new ArrayList<>());
  }

  private static List<Path> collectPaths(Object value, List<Path> paths) {
    if (value instanceof Path) {
      paths.add((Path) value);
    } else if (value instanceof FileHolder) {
      // Its other path has links resolved, which would skip a task whose output is a link.
      collectPaths(((FileHolder) value).getSourceObj(), paths);
    } else if (value instanceof Map) {
      collectPaths(((Map<?, ?>) value).values(), paths);
    } else if (value instanceof Collection) {
      ((Collection<?>) value).forEach(each -> collectPaths(each, paths));
    }
    return paths;
  }
}
