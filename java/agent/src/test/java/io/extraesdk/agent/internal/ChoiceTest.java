package io.extraesdk.agent.internal;

import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Options, patterns and lists. */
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

  @ParameterizedTest
  @CsvSource({
      "UTF-8, false", "UTF-8, true", "UTF-16LE, true", "UTF-16BE, true", "UTF-16LE, false", "UTF-16BE, false",
      "ISO-8859-1, false",
  })
  void aListReadsTheSameHoweverItWasSaved(String charset, boolean hasMark) {
    String text = (hasMark ? "\uFEFF" : "") + "A.one \r\n\r\n# note\r\n\t B.caf\u00e9\u00a0# why\rC#two(int, long)";
    assertEquals(asList("A.one", "B.caf\u00e9", "C#two"),
        FunctionList.parse(text.getBytes(Charset.forName(charset)), "list", warnings::add));
    assertEquals(Collections.emptyList(), warnings);
  }

  @Test
  void problemsOfAListNameTheirPlace() {
    assertEquals(asList("A.one", "B.two"),
        FunctionList.parse("A.one\nB.two C.three".getBytes(StandardCharsets.UTF_8), "list", warnings::add));
    assertTrue(FunctionList.read("no/such/list", warnings::add).isEmpty());
    assertTrue(FunctionList.parse(new byte[0], "empty", warnings::add).isEmpty());
    assertEquals(3, warnings.size());
    assertTrue(warnings.get(0).startsWith("list:2: "));
    assertTrue(warnings.get(1).contains("no/such/list"));
    assertTrue(warnings.get(2).contains("empty names none"));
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
