package io.extraesdk.agent.internal;

/** Chooses methods by {@code package.Class.method}, by class, or by bare name. A star stands for any text. */
final class MethodPattern {
  private final String text;
  private final String glob;
  private final boolean isBareName;
  private volatile boolean hasMatched;

  MethodPattern(String text) {
    this.text = text;
    int parameters = text.indexOf('(');
    glob = (parameters < 0 ? text : text.substring(0, parameters)).replace("::", ".").replace('#', '.')
        .replace('/', '.');
    isBareName = glob.indexOf('.') < 0 && glob.indexOf('*') < 0;
  }

  /** False if no method of the class can match, which saves parsing it. */
  boolean mayMatchIn(String className) {
    if (isBareName) {
      return true;
    }
    for (int index = 0; index < glob.length(); index++) {
      if (glob.charAt(index) == '*') {
        return true;
      }
      if (index == className.length()) {
        return glob.charAt(index) == '.';
      }
      if (!agree(glob.charAt(index), className.charAt(index))) {
        return false;
      }
    }
    return glob.length() == className.length();
  }

  boolean matches(String className, String method) {
    boolean matches = matchesWhole(className) || matchesWhole(isBareName ? method : className + '.' + method);
    if (matches) {
      hasMatched = true;
    }
    return matches;
  }

  boolean hasMatched() {
    return hasMatched;
  }

  @Override
  public String toString() {
    return text;
  }

  private boolean matchesWhole(String name) {
    int inGlob = 0;
    int inName = 0;
    int afterStar = -1;
    int starEnd = 0;
    while (inName < name.length()) {
      if (inGlob < glob.length() && glob.charAt(inGlob) == '*') {
        afterStar = ++inGlob;
        starEnd = inName;
      } else if (inGlob < glob.length() && agree(glob.charAt(inGlob), name.charAt(inName))) {
        inGlob++;
        inName++;
      } else if (afterStar >= 0) {
        inGlob = afterStar;
        inName = ++starEnd;
      } else {
        return false;
      }
    }
    while (inGlob < glob.length() && glob.charAt(inGlob) == '*') {
      inGlob++;
    }
    return inGlob == glob.length();
  }

  // Source code writes a nested class with a dot, and so do Extrae's lists.
  private static boolean agree(char wanted, char found) {
    return wanted == found || wanted == '.' && found == '$';
  }
}
