package io.extraesdk.agent.internal;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Which methods the user asked for, and which of those requests have found none. */
final class Selection {
  static final String TRACED = "Lio/extraesdk/Traced;";
  private static final int MAX_NAMED = 10;

  /** How a method is recorded. The last two are spans, which {@link Weaver} tells from regions by the signature. */
  enum Kind { NONE, REGION, USER_FUNCTION, FUTURE, SUSPEND_FUNCTION }

  private final List<MethodPattern> included;
  private final List<MethodPattern> excluded;
  private final List<MethodPattern> listed;
  private final List<String> annotations;
  /** Descriptors as the bytes of a class file spell them, one character for each byte. */
  private final List<String> spellings = new ArrayList<>();
  private final Set<String> seenAnnotations = Collections.newSetFromMap(new ConcurrentHashMap<String, Boolean>());

  Selection(Options options, List<String> listedFunctions) {
    included = compile(options.values("include"));
    excluded = compile(options.values("exclude"));
    listed = compile(listedFunctions);
    annotations = options.values("annotation");
    spellings.add(TRACED);
    for (String name : annotations) {
      // Only the simple name, since the dots of a nested annotation may stand for either separator.
      byte[] ending = (name.substring(name.lastIndexOf('.') + 1) + ';').getBytes(StandardCharsets.UTF_8);
      spellings.add(new String(ending, StandardCharsets.ISO_8859_1));
    }
  }

  /** A quick test that spares most classes from being parsed. */
  boolean mayChooseFrom(String className, byte[] classFile) {
    if (anyMayMatchIn(included, className) || anyMayMatchIn(listed, className)) {
      return true;
    }
    String bytes = new String(classFile, StandardCharsets.ISO_8859_1);
    for (String spelling : spellings) {
      if (bytes.contains(spelling)) {
        return true;
      }
    }
    return false;
  }

  boolean isChosenAnnotation(String descriptor) {
    String found = descriptor.substring(1, descriptor.length() - 1).replace('/', '.').replace('$', '.');
    for (String name : annotations) {
      if (found.equals(name.replace('$', '.'))) {
        seenAnnotations.add(name);
        return true;
      }
    }
    return descriptor.equals(TRACED);
  }

  Kind kindOf(String className, String method, boolean isAnnotated) {
    boolean isListed = anyMatches(listed, className, method);
    boolean isIncluded = anyMatches(included, className, method);
    if (!(isListed || isIncluded || isAnnotated) || anyMatches(excluded, className, method)) {
      return Kind.NONE;
    }
    return isListed ? Kind.USER_FUNCTION : Kind.REGION;
  }

  void reportUnmatched(Warnings warnings) {
    String scope = " matched no method that was loaded (those of the JDK's core are never traced): ";
    report("include" + scope, unmatched(included), warnings);
    report("the list of functions has entries that" + scope, unmatched(listed), warnings);
    report("exclude matched no chosen method: ", unmatched(excluded), warnings);
    List<String> unseen = new ArrayList<>(annotations);
    unseen.removeAll(seenAnnotations);
    report("annotation" + scope, unseen, warnings);
  }

  private static void report(String problem, List<String> names, Warnings warnings) {
    if (!names.isEmpty()) {
      int named = Math.min(names.size(), MAX_NAMED);
      warnings.warn(problem + String.join(", ", names.subList(0, named))
          + (named < names.size() ? " and " + (names.size() - named) + " more" : ""));
    }
  }

  private static List<String> unmatched(List<MethodPattern> patterns) {
    List<String> texts = new ArrayList<>();
    for (MethodPattern pattern : patterns) {
      if (!pattern.hasMatched()) {
        texts.add(pattern.toString());
      }
    }
    return texts;
  }

  private static List<MethodPattern> compile(List<String> texts) {
    List<MethodPattern> patterns = new ArrayList<>();
    for (String text : texts) {
      patterns.add(new MethodPattern(text));
    }
    return patterns;
  }

  private static boolean anyMayMatchIn(List<MethodPattern> patterns, String className) {
    for (MethodPattern pattern : patterns) {
      if (pattern.mayMatchIn(className)) {
        return true;
      }
    }
    return false;
  }

  // Every pattern is tried, so that each learns whether it has matched.
  private static boolean anyMatches(List<MethodPattern> patterns, String className, String method) {
    boolean found = false;
    for (MethodPattern pattern : patterns) {
      found |= pattern.mayMatchIn(className) && pattern.matches(className, method);
    }
    return found;
  }
}
