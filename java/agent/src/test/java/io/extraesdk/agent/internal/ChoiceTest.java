package io.extraesdk.agent.internal;

import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Options and patterns. */
class ChoiceTest {
  private final List<String> warnings = new ArrayList<>();

  @ParameterizedTest
  @CsvSource({
      "a.b.Outer$Inner.run, true", "a.b.Outer.Inner.run, true", "a.b.Outer.Inner, true", "a.*, true", "*.run, true",
      "run, true", "*, true", "a.*Inner.r*n, true", "a.b.Outer.Inner::run, true", "a.b.Outer.Inner#run(int), true",
      "a/b/Outer$Inner, true", "a.b, false", "a.b.Outer, false", "a$b.*, false", "*.ru, false", "Inner.run, false",
      "a.b.Outer.Inner.runs, false", "a.b.Outer.InnerX.*, false",
  })
  void patternsMatchAClassOrAMethod(String text, boolean expected) {
    MethodPattern pattern = new MethodPattern(text);
    assertEquals(expected, pattern.matches("a.b.Outer$Inner", "run"));
    assertEquals(expected, pattern.hasMatched());
    assertTrue(!expected || pattern.mayMatchIn("a.b.Outer$Inner"));
  }

  @Test
  void badOptionsAreNamedAndTheRestApply() {
    Options options = new Options("include=a.*, include = b.* ,,c.*,gc=OFF,threads=maybe,exclude=,always");
    assertEquals(asList("a.*", "b.*"), options.values("include"));
    assertFalse(options.isOn("gc"));
    assertTrue(options.isOn("threads"));
    assertTrue(options.isOn("always"));
    assertEquals(3, options.problems().size());
    assertTrue(options.problems().get(0).contains("\"c.*\""));
    assertTrue(new Options(null).problems().isEmpty());
  }

  @Test
  void excludeWinsThenTheListAndIdlePatternsAreReported() {
    Selection selection = new Selection(new Options("include=A.*,include=Typo,exclude=*.get*"), asList("A.listed"));
    assertEquals(Selection.Kind.REGION, selection.kindOf("A", "run", false));
    assertEquals(Selection.Kind.USER_FUNCTION, selection.kindOf("A", "listed", false));
    assertEquals(Selection.Kind.NONE, selection.kindOf("A", "getName", true));
    assertEquals(Selection.Kind.NONE, selection.kindOf("B", "run", false));
    selection.reportUnmatched(warnings::add);
    assertEquals(1, warnings.size());
    assertTrue(warnings.get(0).endsWith(": Typo"));
  }
}
