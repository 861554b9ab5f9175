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

  /** Also those that come as a {@code val}, which is the only way into an {@code exec} block. */
  static List<Path> inputFiles(TaskRun task) {
    return pathsIn(task, "inputs", pathsIn(task, "inputFiles", new ArrayList<>()));
  }

  /** Without the files that it only passes on as values. */
  static List<Path> storedFiles(TaskRun task) {
    List<Path> files = pathsIn(task, "outputs", new ArrayList<>());
    Path store = task.getTargetDir();
    files.removeIf(file -> file.getFileSystem() != store.getFileSystem() || !file.startsWith(store));
    return files;
  }

  // By name, because the types of these properties have changed.
  private static List<Path> pathsIn(TaskRun task, String property, List<Path> paths) {
    Object value = InvokerHelper.getProperty(task, property);
    return collectPaths(value instanceof Map ? ((Map<?, ?>) value).values() : value, paths);
  }

  // Not inside maps, which pipelines share between tasks and often change.
  private static List<Path> collectPaths(Object value, List<Path> paths) {
    if (value instanceof Path) {
      paths.add((Path) value);
    } else if (value instanceof FileHolder) {
      // Its other path has links resolved, which would skip a task whose output is a link.
      collectPaths(((FileHolder) value).getSourceObj(), paths);
    } else if (value instanceof Collection) {
      ((Collection<?>) value).forEach(each -> collectPaths(each, paths));
    }
    return paths;
  }
}
