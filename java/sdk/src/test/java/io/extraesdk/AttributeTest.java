package io.extraesdk;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AttributeTest {
  @TempDir
  private Path directory;

  @Test
  void everyKindOfValueKeepsItsType() throws Throwable {
    Recorded.Call call = Recorded.by(directory, () -> Tracer.region("query")
        .attribute("least", Long.MIN_VALUE).attribute("real", 0.25).attribute("yes", true).attribute("text", "7")
        .attribute("builder", new StringBuilder("built")).attribute("boxed", Integer.valueOf(-3))
        .lazyAttribute("lazy", () -> 1.5f).attribute("enum", TimeUnit.DAYS).attribute("huge", BigInteger.TEN.pow(19))
        .attribute("nan", Double.NaN).attribute("low", Double.NEGATIVE_INFINITY).attribute("none", (String) null)
        .attribute("empty", "").attribute(null, 1).attribute("again", 1).attribute("again", "replaced").close())
        .call("query");
    assertEquals("query{again=replaced, boxed=-3, builder=built, empty=, enum=DAYS, huge=10000000000000000000, "
        + "lazy=1.5, least=-9223372036854775808, low=-inf, nan=NaN, real=0.25, text=7, yes=1}", call.toString());
    assertEquals("7", call.get("text"));
    assertEquals(-3L, call.get("boxed"));
    assertEquals(1.5, call.get("lazy"));
  }

  @Test
  void charactersFloatsAndGenericResultsReadAsInTheSource() throws Throwable {
    Recorded trace = Recorded.by(directory, () -> {
      try (Scope scope = Tracer.region("call").attribute("char", 'x').attribute("float", 0.1f).attribute("no", null)) {
        Tracer.attribute("generic", cast("text"));
        Tracer.attribute("boxed", Float.valueOf(-3.3f));
        Tracer.attribute("tiny", 1.1e-30f);
        Tracer.attribute("third", 1f / 3);
        Tracer.attribute("large", 1.7e20f);
        Tracer.mark("a", "char", 'y');
        Tracer.mark("b", "float", 0.7f);
      }
    });
    assertEquals("[call{boxed=-3.3, char=x, float=0.1, generic=text, large=1.7E20, third=0.33333334, tiny=1.1E-30}]",
        trace.regions());
    assertEquals("[a{char=y}, b{float=0.7}]", trace.calls("Mark").toString());
  }

  @SuppressWarnings("unchecked")
  private static <T> T cast(Object value) {
    return (T) value;
  }

  @Test
  void textsAreTrueUtf8AndCutBetweenCharacters() throws Throwable {
    String hostile = "12345678é€\uD83D\uDE00\0\"\n\uD800x\uDC00";
    String emojis = "x" + String.join("", Collections.nCopies(5000, "\uD83D\uDE00"));
    Recorded trace = Recorded.by(directory, () -> {
      Tracer.region("short").attribute("string", hostile).attribute("é", new StringBuilder(hostile)).close();
      Tracer.region("long").attribute("a", emojis).attribute("b", new StringBuilder(emojis)).attribute("c", "whole")
          .close();
    });
    for (String key : new String[] {"string", "é"}) {
      assertEquals("12345678é€\uD83D\uDE00\0\"\n\uFFFDx\uFFFD", trace.call("short").get(key));
    }
    for (String key : new String[] {"a", "b"}) {
      String cut = (String) trace.call("long").get(key);
      int bytes = cut.getBytes(StandardCharsets.UTF_8).length;
      assertTrue(emojis.startsWith(cut) && bytes > 1900 && bytes <= 8000, key + " has " + bytes);
    }
    assertEquals("whole", trace.call("long").get("c"));
  }

  // Short texts of ASCII take another way to the runtime.
  @Test
  void aCharacterBeyondAsciiIsKeptAtAnyPlaceOfAShortText() throws Throwable {
    List<String> texts = new ArrayList<>();
    for (int length = 0; length <= 50; length++) {
      String ascii = "\0abcdefghijklmnopqrstuvwxyz\u007FABCDEFGHIJKLMNOPQRSTUVWXYZ".substring(0, length);
      texts.add(ascii);
      for (int place = 0; place < length; place++) {
        texts.add(ascii.substring(0, place) + (length % 2 == 0 ? '\u0080' : '\u0141') + ascii.substring(place + 1));
      }
    }
    Recorded trace = Recorded.by(directory, () -> {
      for (String text : texts) {
        Tracer.region("call").attribute("text", text).close();
      }
    });
    assertEquals(texts, trace.named("call").stream().map(call -> call.get("text")).collect(Collectors.toList()));
  }

  @Test
  void aScopeGetsItsOwnAndTheInnermostGetsTheRest() throws Throwable {
    assertEquals("[call{after=4, outer=1}, call{bare=3, inner=2}, closed]", Recorded.by(directory, () -> {
      Tracer.attribute("outside", 0);
      try (Scope outer = Tracer.region("call")) {
        try (Scope inner = Tracer.region("call")) {
          outer.attribute("outer", 1);
          inner.attribute("inner", 2);
          Tracer.attribute("bare", 3);
        }
        Scope closed = Tracer.region("closed");
        closed.close();
        closed.attribute("late", 5);
        Tracer.attribute("after", 4);
      }
    }).regions());
  }

  @Test
  void aRegionThatIsNotRecordedKeepsItsAttributesFromTheOneAroundIt() throws Throwable {
    Tracer.enable("hidden", false);
    assertEquals("[outer{kept=2}, inner{kept=1}]", Recorded.by(directory, () -> {
      try (Scope outer = Tracer.region("outer")) {
        try (Scope off = Tracer.region("hidden", "off").attribute("lost", 1)) {
          try (Scope inner = Tracer.region("inner")) {
            Tracer.attribute("kept", 1);
          }
          Tracer.attribute("lost", 2);
        }
        Tracer.pause();
        try (Scope paused = Tracer.region("paused")) {
          Tracer.resume();
          Tracer.attribute("lost", 3);
          paused.attribute("lost", 4);
        }
        Tracer.attribute("kept", 2);
      }
    }).regions());
  }

  @Test
  void aValueIsComputedOnlyIfItIsRecorded() throws Throwable {
    AtomicInteger calls = new AtomicInteger();
    Supplier<Integer> value = calls::incrementAndGet;
    Runnable code = () -> {
      try (Scope scope = Tracer.region("lazy", "call").attribute("scope", value)) {
        Tracer.attribute("bare", value);
        Tracer.span("lazy", "request").attribute("own", value).end();
      }
    };
    code.run();
    assertEquals("[call{bare=2, scope=1}, request{own=3}]", Recorded.by(directory, () -> {
      code.run();
      Tracer.enable("lazy", false);
      code.run();
    }).regions());
    assertEquals(3, calls.get());
  }

  @Test
  void aValuesOwnCodeMayFailOrRecord() throws Throwable {
    Supplier<String> failing = () -> {
      throw new IllegalStateException();
    };
    Object broken = new Object() {
      @Override
      public String toString() {
        throw new NoClassDefFoundError();
      }
    };
    Recorded trace = Recorded.by(directory, () -> {
      try (Scope scope = Tracer.region("call").lazyAttribute("failed", failing).attribute("broken", broken)) {
        Supplier<Integer> recording = () -> {
          Tracer.attribute("nested", new StringBuilder("text"));
          return 2;
        };
        Tracer.mark("mark", "first", 1, "failed", failing, "second", recording);
      }
    });
    assertEquals("[call{nested=text}]", trace.regions());
    assertEquals("[mark{first=1, second=2}]", trace.calls("Mark").toString());
  }

  @Test
  void marksHaveTheirOwn() throws Throwable {
    Recorded trace = Recorded.by(directory, () -> {
      try (Scope scope = Tracer.region("call")) {
        Tracer.mark("a", "n", -1);
        Tracer.mark("b", "x", 0.5);
        Tracer.mark("c", "yes", true);
        Tracer.mark("d");
        Tracer.mark("e", "text", "é", "n", 1L << 40, "no value");
      }
    });
    assertEquals("[a{n=-1}, b{x=0.5}, c{yes=1}, d, e{n=1099511627776, text=é}]", trace.calls("Mark").toString());
    assertEquals("[call]", trace.regions());
  }

  @Test
  void categoriesFollowTheSettingUnlessTheyAreSwitched() throws Throwable {
    Tracer.enable("net.forced", true);
    Region timed = Region.named("net.udp", "timed");
    Options options = new Options().set("categories", "net.*, -net.u*,disk,-*forced");
    assertEquals("[net.tcp, net.forced, disk, none, open]", Recorded.by(directory, options, () -> {
      for (String category : new String[] {"net.tcp", "net.udp", "netxtcp", "net.forced", "disk", "other"}) {
        Tracer.region(category, category).close();
      }
      Tracer.region("", "none").close();
      Tracer.span("other", "request").end();
      Track.named("track").span(timed, System.nanoTime(), System.nanoTime());
      try (Scope scope = Tracer.region("disk", "open")) {
        Tracer.enable("disk", false);
        Tracer.region("disk", "off").close();
      }
    }).regions());
  }
}
