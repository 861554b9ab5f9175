#include <array>
#include <filesystem>
#include <iostream>
#include <map>

#include "extrae/interface.h"
#include "shared/config/configured.h"
#include "shared/config/setting_table.h"
#include "support/scenario.h"

using namespace test;

namespace {

// "VALUE ORIGIN"
std::string shown(const Sandbox& sandbox, const std::string& command, const std::string& name) {
  return sandbox
      .succeed(command + " | awk '$1 == \"" + name + R"(" { $1 = ""; printf "%s", substr($0, 2) }')")
      .out;
}

void print_prefix() {
  std::array<char, 64> value{};
  Extrae_get_interface()->get_setting("program_name", value.data(), value.size());
  std::cout << value.data() << " ";
}

}  // namespace

TEST_CASE("the reference page has the table of settings") {
  const std::string tables = Sandbox().succeed("extrae config --reference").out;
  for (const auto& setting : extrae::config::kSettings)
    CHECK_HAS(tables, "| `" + std::string(setting.variable) + "`");
  CHECK_MESSAGE(read_file(TEST_SOURCE_DIR "/docs/settings.md").ends_with(tables),
                "docs/settings.md must end with the output of: extrae config --reference");
}

TEST_CASE("config prints each setting with its value and origin") {
  const Sandbox sandbox;
  write_xml(sandbox, R"(<storage enabled="yes"><trace-prefix enabled="yes">RUN</trace-prefix></storage>
                        <merge enabled="yes" overwrite="no" keep-mpits="no"/>)");
  const std::string command =
      "EXTRAE_PROGRAM_NAME=X EXTRAE_DIR=d EXTRAE_OVERWRITE=true extrae config extrae.xml";
  CHECK(shown(sandbox, command, "program_name") == "RUN extrae.xml");
  CHECK(shown(sandbox, command, "dir") == "- default");
  CHECK(shown(sandbox, command, "overwrite") == "1 environment");
  CHECK(shown(sandbox, command, "keep_mpits") == "0 extrae.xml");
  CHECK(shown(sandbox, command, "config_file") == "extrae.xml command line");
  CHECK(count_lines(sandbox.succeed(command).out) == extrae::config::kSettings.size());
}

TEST_CASE("times and sizes are read with their units") {
  const Sandbox sandbox;
  const std::map<std::string, std::string> times{
      {"7", "7s"},  {"7n", "7ns"},  {"7 US", "7us"}, {"7m", "7ms"},  {"7MS", "7ms"},
      {"7M", "7M"}, {"2H", "120M"}, {"1D", "1440M"}, {"2.0s", "2s"}, {"2.5s", "2s"}};
  for (const auto& [given, read] : times) {
    CHECK(shown(sandbox, "EXTRAE_MINIMUM_TIME='" + given + "' extrae config", "minimum_time") ==
          read + " environment");
  }
  CHECK_HAS(sandbox.run("EXTRAE_MINIMUM_TIME=2.5s extrae config").err, "loses its fraction");
  CHECK(shown(sandbox, "VT_BUFFER_SIZE=2048k extrae config", "vt_buffer_size") == "2M environment");
  for (const std::string nonsense :
       {"EXTRAE_MINIMUM_TIME=-1", "EXTRAE_MINIMUM_TIME=999999999D", "EXTRAE_FILE_SIZE=1,000",
        "EXTRAE_BUFFER_BYTES=1.5M", "EXTRAE_MPI_CALLER=1-", "EXTRAE_CLOCK=sundial"}) {
    const Result result = sandbox.run(nonsense + " extrae config --check");
    CHECK(result.status == 1);
    CHECK_HAS(result.err, "ignoring " + nonsense + ": it must be");
  }
}

TEST_CASE("values that are too long, alone or together, are refused") {
  const Sandbox sandbox;
  write_xml(sandbox, "<merge enabled='yes'>" + std::string(4096, 'x') + "</merge>");
  CHECK_HAS(sandbox.run("extrae config --check extrae.xml").err,
            "extrae.xml:3: <merge>: it is longer than 4095");
  write_xml(sandbox,
            "<merge enabled='yes'>" + std::string(5000, ' ') + "x" + std::string(5000, '\n') + "</merge>");
  CHECK(shown(sandbox, "extrae config extrae.xml", "merge_name") == "x extrae.xml");
  CHECK_HAS(sandbox
                .run(
                    R"(for name in OUTPUT CONTROL_FILE DIR FINAL_DIR RUN_ID \
                  MERGE_NAME MERGE_BINARY LABELS FUNCTIONS; do
                             export EXTRAE_$name=$(printf %04000d 0); done; extrae config --check)")
                .err,
            "'functions': all settings together may take 32 KiB");
}

TEST_CASE("config validates a file") {
  const Sandbox sandbox;
  write_xml(sandbox, "<cuda enabled='yes'/>");
  const Result valid = sandbox.succeed("extrae config --check extrae.xml");
  CHECK(valid.out == "extrae.xml is valid; tracing is on\n");
  CHECK_HAS(valid.err, "ignoring <cuda> (line 3)");
  write_xml(sandbox, "<storage>");
  const Result malformed = sandbox.run("extrae config extrae.xml");
  CHECK(malformed.status == 1);
  CHECK(malformed.err == "extrae: error: extrae.xml:4: mismatched tag; this configuration is ignored\n");
}

TEST_CASE("config --check finds what a run would meet only later") {
  const Sandbox sandbox;
  sandbox.succeed(
      "echo 'main -- 0' >good; echo 'main' >bad; EXTRAE_FILTER=good EXTRAE_FUNCTIONS=bad extrae config "
      "--check");
  for (const auto& [variables, problem] : std::map<std::string, std::string>{
           {"EXTRAE_OUTPUT=a.prv,b.txt", "cannot write b.txt"},
           {"EXTRAE_OUTPUT=a.prv EXTRAE_MODE=profile", "keeps totals and no timeline"},
           {"VT_FILTER_SPEC=bad", "bad:1: expected"},
           {"EXTRAE_FUNCTIONS=absent", "absent: No such file"}}) {
    const Result result = sandbox.run(variables + " extrae config --check");
    CHECK(result.status == 1);
    CHECK_HAS(result.err, problem);
  }
}

TEST_CASE("an unusable directory is named with the setting that chose it") {
  const Sandbox sandbox;
  sandbox.write("file", "");
  write_xml(sandbox,
            "<storage enabled='yes'><final-directory enabled='yes'>file/x</final-directory></storage>");
  for (const auto& [variables, source] : std::map<std::string, std::string>{
           {"EXTRAE_DIR=good EXTRAE_CONFIG_FILE=extrae.xml", "<final-directory> in extrae.xml"},
           {"EXTRAE_ON=1 EXTRAE_DIR=good EXTRAE_FINAL_DIR=file/x", "EXTRAE_FINAL_DIR"}}) {
    const Result check = sandbox.run(variables + " extrae config --check");
    CHECK(check.status == 1);
    CHECK_HAS(check.err, "file/x: Not a directory (" + source + " chooses");
    CHECK_HAS(sandbox.succeed(variables + " scenario configured").err, "(" + source + " chooses");
  }
  sandbox.succeed("EXTRAE_DIR=yet/to/be/made extrae config --check; test ! -e yet");
}

TEST_CASE("a misspelt variable is named with the nearest real one") {
  const Sandbox sandbox;
  for (const auto& [given, meant] :
       std::map<std::string, std::string>{{"EXTRAE_OUPUT", "EXTRAE_OUTPUT"},
                                          {"extrae_output", "EXTRAE_OUTPUT"},
                                          {"EXTRAE_OUTPUT_FILE", "EXTRAE_OUTPUT"},
                                          {"EXTRAE_CONFIG", "EXTRAE_CONFIG_FILE"},
                                          {"EXTRAE_BUFFERSIZE", "EXTRAE_BUFFER_SIZE"},
                                          {"EXTRAE_COUTNERS", "EXTRAE_COUNTERS"}}) {
    std::string line = "extrae: ignoring " + given;
    line += " (did you mean " + meant + "?)\n";
    CHECK(sandbox.succeed(given + "=1 scenario configured").err == line);
    CHECK(sandbox.succeed(given + "=1 EXTRAE_ON=1 scenario configured").err == line);
    CHECK(sandbox.run(given + "=1 extrae config --check").status == 1);
  }
  CHECK(
      sandbox.succeed("EXTRAE_HOME=a EXTRAE_LIB=a EXTRAE_CC=a EXTRAE_WORK=a EXTRAE_ON=1 scenario configured")
          .err == "");
}

TEST_CASE("a setting that needs a module says so when it is not loaded") {
  const Sandbox sandbox;
  write_xml(sandbox, "<input-output enabled='yes'/><dynamic-memory enabled='no'/><mpi enabled='yes'/>");
  CHECK(sandbox.succeed(kWithXml).err ==
        "extrae: ignoring <input-output> in extrae.xml (it needs a module: extrae run --with io)\n");
  CHECK_HAS(sandbox.succeed("EXTRAE_ON=1 EXTRAE_PTHREAD_LOCKS=1 scenario configured").err, "--with pthread");
  if (!std::filesystem::exists(TEST_BUILD_DIR "/lib/libextrae-io.so")) return;
  const Result with_module =
      sandbox.succeed("EXTRAE_CONFIG_FILE=extrae.xml extrae run --with io scenario configured");
  CHECK(with_module.err.find("ignoring") == std::string::npos);
}

TEST_CASE("a module that an install lacks is told from one that does not exist") {
  const Sandbox sandbox;
  sandbox.succeed("mkdir bin lib etc; touch etc/extrae.sh; cp " TEST_BUILD_DIR
                  "/bin/extrae bin; cp " TEST_BUILD_DIR "/lib/libextrae.so.1 lib");
  CHECK_HAS(sandbox.run("bin/extrae run --with openmp true").err, "EXTRAE_BUILD_MODULES=ON and omp-tools.h");
  CHECK_HAS(sandbox.run("bin/extrae run --with omp true").err, "there is no module 'omp'");
  CHECK_HAS(sandbox.succeed("LD_PRELOAD=lib/libextrae.so.1 EXTRAE_ON=1 EXTRAE_RUSAGE=1 /bin/true").err,
            "libextrae-counters.so is not in this install");
}

TEST_CASE("dump prints a Paraver trace") {
  const Sandbox sandbox;
  sandbox.write("a.prv",
                "#Paraver (01/01/2026 at 00:00):90_ns:1(1):1:1(1:1)\n1:1:1:1:1:10:90:1\n2:1:1:1:1:20:7:8\n");
  const std::string text = sandbox.succeed("extrae dump a.prv").out;
  CHECK_HAS(text, "10 state thread=0 state=1 end=90\n");
  CHECK_HAS(text, "20 event thread=0 type=7 value=8\n");
}

TEST_CASE("the starter is valid, gives a trace as it is, and replaces no file") {
  const Sandbox sandbox;
  CHECK(sandbox.succeed(std::string("extrae config --starter extrae.xml; ") + kWithXml).err == "");
  CHECK(values_of(sandbox.load("extrae_tests.prv"), 1000) == Values{1, 2, 3});
  CHECK(sandbox.succeed("extrae config --starter").out == sandbox.read("extrae.xml"));
  CHECK(sandbox.run("extrae config --starter extrae.xml").status == 1);
}

// Prints the prefix as each origin is added, and after the session.
TRACED_PROGRAM(add_origins) {
  const extrae_interface_t& runtime = *Extrae_get_interface();
  print_prefix();
  const extrae_setting_t own_xml{"config_file", "extrae.xml"};
  const int first = Extrae_start(&own_xml, 1);
  print_prefix();
  Extrae_stop(first);
  print_prefix();
  runtime.set_setting(extrae::config::row_of("program_name"), "PROPERTY");
  const int second = Extrae_start(&own_xml, 1);
  print_prefix();
  Extrae_stop(second);
  const extrae_setting_t own_prefix{"program_name", "SESSION"};
  Extrae_start(&own_prefix, 1);
  print_prefix();
}

TEST_CASE("a session wins over a property, which wins over the XML") {
  const Sandbox sandbox;
  write_xml(sandbox, "<storage enabled='yes'><trace-prefix enabled='yes'>XML</trace-prefix></storage>");
  CHECK(sandbox.succeed("EXTRAE_PROGRAM_NAME=VARIABLE scenario add_origins").out ==
        "VARIABLE XML VARIABLE PROPERTY SESSION ");
  CHECK(sandbox.succeed("echo *.mpits").out == "PROPERTY.mpits SESSION.mpits XML.mpits\n");
}
