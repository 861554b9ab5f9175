#include "support/sandbox.h"

using namespace test;

namespace {

void install_and_move(const Sandbox& sandbox) {
  sandbox.succeed("cmake --install \"$BUILD\" --prefix first; mv first prefix");
}

}  // namespace

TEST_CASE("the libraries export exactly what the headers declare, the Fortran routines and exit") {
  const Sandbox sandbox;
  sandbox.succeed(R"(
    cc -E -P -I"$SOURCE/include" -include extrae/legacy.h -include extrae/detail/scopes.h \
        "$SOURCE/include/extrae/interface.h" |
      grep -oE '\b(Extrae|[A-Z]+trace)_\w+' | sort -u >in_c
    for routine in init fini flush is_initialized shutdown restart set_options get_version {,n}event{,andcounters} \
        define_event_type user_function{,_at_level} function_from_address change_num_threads counters \
        {next,previous}_hwc_set tracing_mode; do
      for name in {extrae,mpitrace,ompitrace,omptrace,seqtrace}_$routine; do printf '%s\n' ${name}{,_,__} ${name^^}; done
    done | sort - in_c <(printf '%s\n' exit Extrae_fortran_{enter,leave}) >declared
    nm -D --defined-only -j "$BUILD/lib/libextrae.so" | sort | diff declared -
    nm -g --defined-only -j "$BUILD/lib/libextrae.a" | grep -vE '^$|:$' | sort | diff declared -)");
  CHECK(count_lines(sandbox.read("in_c")) == 219);
}

TEST_CASE("the runtime is small and needs only the C library") {
  const Sandbox sandbox;
  CHECK(sandbox
            .run(R"(readelf -d "$BUILD"/lib/lib{extrae,javaseqtrace}.so | grep NEEDED |
                       grep -vE '\[(libc|libdl|libpthread|libextrae|ld-linux[-a-z0-9]*)\.so')")
            .out == "");
  CHECK(std::stoi(sandbox.succeed("strip -o small.so \"$BUILD/lib/libextrae.so\"; wc -c <small.so").out) <
        512 * 1024);
  const std::string tls = sandbox.succeed("readelf -lW small.so | awk '$1 == \"TLS\" { print $6 }'").out;
  CHECK(std::stoi(tls, nullptr, 16) <= 128);
  CHECK(sandbox.run("readelf -d small.so | grep STATIC_TLS").out == "");
}

TEST_CASE("programs build against a moved install in every way and are traced from first to last") {
  const Sandbox sandbox;
  install_and_move(sandbox);
  const std::string strict =
      " -Wall -Wextra -Wpedantic -Werror \"$SOURCE/tests/system/project/user_program.c\" -o app ";
  for (const std::string& build :
       {"cc -std=c99" + strict + "-Iprefix/include -Lprefix/lib -lseqtrace",
        "c++ -std=c++11 -x c++" + strict + "-Iprefix/include -Lprefix/lib -lpttrace",
        "cc" + strict + "$(pkg-config --cflags --libs extrae)",
        "cc" + strict + "-Iprefix/include prefix/lib/libextrae.a",
        "cc -static" + strict + "-Iprefix/include -Lprefix/lib -lseqtrace"}) {
    CAPTURE(build);
    const Result result = sandbox.succeed("rm -f out.prv; PATH=/usr/bin:/bin; . prefix/etc/extrae.sh; " +
                                          build + "; EXTRAE_OUTPUT=out.prv ./app");
    CHECK(result.err == "");
    const PrvFile trace = sandbox.load("out.prv");
    CHECK(values_of(trace, 1000) == Values{1, 2, 3});
    CHECK(trace.labels.at(1000).at(2) == "two");
  }
}

TEST_CASE("a runtime that is loaded late and unloaded again finds its command and ends in order") {
  const Sandbox sandbox;
  install_and_move(sandbox);
  const Result result =
      sandbox.succeed(R"(cc "$SOURCE/tests/system/project/plugin_host.c" -o host -pthread -ldl
                                           PATH=/nowhere EXTRAE_OUTPUT=out.prv ./host prefix/lib/libseqtrace.so)");
  CHECK(result.err == "");
  CHECK(values_of(sandbox.load("out.prv"), 1000) == Values{1});
}

TEST_CASE("a plugin that holds the static library can be unloaded") {
  const Sandbox sandbox;
  sandbox.succeed(R"(cc -shared -Wl,-u,Extrae_event "$BUILD/lib/libextrae.a" -o plugin.so
                     cc "$SOURCE/tests/system/project/plugin_host.c" -o host -pthread -ldl; EXTRAE_ON=1 ./host ./plugin.so)");
  CHECK(values_of(sandbox.merge(), 1000) == Values{1});
}

TEST_CASE("a sanitized host gets its trace, and reports of its own faults alone") {
  for (const std::string sanitizer : {"address,undefined", "thread"}) {
    CAPTURE(sanitizer);
    const Sandbox sandbox;
    // gcc 12's sanitizers fail at random where a kernel scatters addresses widely.
    const std::string host = sandbox.run("setarch -R true").status == 0 ? "setarch -R ./a.out" : "./a.out";
    const std::string compile = "cc -g -pthread -fsanitize=" + sanitizer;
    std::string probe = compile + " -x c - <<<'int main(void) {}' && ";
    probe += host;
    if (!sandbox.can(probe, "use that sanitizer")) continue;
    for (const char* library :
         {R"(-L"$BUILD/lib" -Wl,-rpath,"$BUILD/lib" -lextrae)", R"("$BUILD/lib/libextrae.a")"}) {
      sandbox.succeed(
          compile +
          R"( -I"$SOURCE/include" -I"$BUILD/include" "$SOURCE/tests/system/project/sanitized_host.c" )" +
          library);
      const Result run = sandbox.succeed("EXTRAE_OUTPUT=host.prv " + host);
      CHECK(run.out == "handled 1\n");
      CHECK(run.err == "");
      CHECK(sandbox.succeed("grep -oE ':1000:[0-9]+' host.prv | wc -l; rm host.prv").out == "90003\n");
    }
    if (sanitizer == "thread")
      CHECK_HAS(sandbox.run("EXTRAE_ON=1 " + host + " race").err, "global 'unguarded'");
  }
}
