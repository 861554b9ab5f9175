package io.extraesdk.nextflow;

import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * Tells which tasks made a set of files. A path in a work directory spells its task's hash, so that needs no memory
 * and no order among the reports. Only files in a {@code storeDir} are remembered.
 */
final class Producers {
  private static final Pattern HASH = Pattern.compile("[0-9a-f]{2}/[0-9a-f]{30}");

  private final Set<Path> workRoots = ConcurrentHashMap.newKeySet();
  private final Map<Path, String> stored = new ConcurrentHashMap<>();

  /** The last two parts of a task's directory. */
  static String hashOf(Path workDirectory) {
    int count = workDirectory.getNameCount();
    return count < 2 ? "" : nameAt(workDirectory, count - 2) + "/" + nameAt(workDirectory, count - 1);
  }

  /** Executors may each have a root of their own. */
  void addWorkDirectory(Path directory) {
    workRoots.add(directory.getParent().getParent());
  }

  void addStored(Collection<Path> files, String hash) {
    files.forEach(file -> stored.put(file, hash));
  }

  boolean hasStored() {
    return !stored.isEmpty();
  }

  /** The hashes, with commas. */
  String of(Collection<Path> files) {
    Set<String> hashes = new LinkedHashSet<>();
    for (Path file : files) {
      String hash = of(file);
      if (hash != null) {
        hashes.add(hash);
      }
    }
    return String.join(",", hashes);
  }

  // Downloads and the files of collectFile have such names too, but one level further below the root.
  private String of(Path file) {
    for (Path path = file; path != null; path = path.getParent()) {
      String hash = stored.get(path);
      if (hash != null) {
        return hash;
      }
      hash = hashOf(path);
      if (HASH.matcher(hash).matches() && isWorkRoot(path.getParent().getParent())) {
        return hash;
      }
    }
    return null;
  }

  private boolean isWorkRoot(Path path) {
    return path != null && workRoots.contains(path);
  }

  // Some object stores end a directory's name with a slash.
  private static String nameAt(Path path, int index) {
    return path.getName(index).toString().replace("/", "");
  }
}
