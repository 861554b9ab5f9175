#include <array>
#include <iostream>

#include "extrae/interface.h"
#include "shared/config/configured.h"
#include "support/sandbox.h"
#include "support/scenario.h"

using namespace test;

// Prints the named settings as a module sees them, and records three events.
TRACED_PROGRAM(configured) {
  for (const std::string& name : arguments) {
    std::array<char, 4096> value{};
    Extrae_get_interface()->get_setting(name.c_str(), value.data(), value.size());
    std::cout << name << "=" << value.data() << "\n";
  }
  emit_range(1000, 1, 3);
}

namespace {

constexpr const char* kStorage = R"(<storage enabled="yes">
  <trace-prefix enabled="yes">RUN</trace-prefix>
  <temporal-directory enabled="yes">scratch</temporal-directory>
  <final-directory enabled="yes">résultats</final-directory>
</storage>
<user-functions enabled="yes" list="methods.txt"/>)";

}  // namespace

TEST_CASE("an XML turns tracing on, places the raw files and names the user functions") {
  const Sandbox sandbox;
  write_xml(sandbox, kStorage);
  const Result result = sandbox.succeed(std::string(kWithXml) + "functions");
  CHECK(result.out == "functions=methods.txt\n");
  CHECK(result.err == "");
  CHECK(sandbox.has("scratch"));
  sandbox.succeed("extrae merge résultats/RUN.mpits -o out.prv");
  CHECK(values_of(sandbox.load("out.prv"), 1000) == Values{1, 2, 3});
  CHECK(sandbox.succeed("MPTRACE_CONFIG_FILE=extrae.xml scenario configured functions").out == result.out);
}

TEST_CASE("only yes enables an element, and a disabled one hides its children") {
  const Sandbox sandbox;
  sandbox.write("extrae.xml", "<trace enabled='true'/>");
  CHECK_HAS(sandbox.succeed(std::string("EXTRAE_ON=1 ") + kWithXml).err,
            "extrae.xml:1: <trace> enabled=true counts as no");
  CHECK(!sandbox.has("set-0"));
  write_xml(sandbox, "<storage enabled='no'><trace-prefix enabled='yes'>RUN</trace-prefix></storage>");
  CHECK(sandbox.succeed(kWithXml).err == "");
  CHECK(sandbox.has("TRACE.mpits"));
}

TEST_CASE("an XML gives the same settings however it was saved") {
  const Sandbox sandbox;
  write_xml(sandbox, kStorage);
  sandbox.succeed("mv extrae.xml clean");
  for (const std::string save :
       {"cat", R"(printf '\xEF\xBB\xBF'; cat)", R"(sed 's/$/\r/')", R"(tr '\n' '\r')",
        R"(sed "s/'1.0'/& encoding='ISO-8859-1'/" | iconv -f UTF-8 -t LATIN1)", "iconv -f UTF-8 -t UTF-16",
        "iconv -f UTF-8 -t UTF-16BE", R"(sed -E 's/storage|trace|enabled|yes|list/\U&/g')",
        R"sh(sed -E 's/"(yes|methods.txt)"/" \1 "/; s/>(RUN|résultats)</>\n\t\1 \n</')sh"}) {
    CAPTURE(save);
    const Result result = sandbox.succeed("(" + save + ") <clean >extrae.xml; " + kWithXml +
                                          "program_name final_dir functions");
    CHECK(result.out == "program_name=RUN\nfinal_dir=résultats\nfunctions=methods.txt\n");
    CHECK(result.err == "");
  }
}

TEST_CASE("an XML that cannot be used is named with its line, and the variables apply") {
  const Sandbox sandbox;
  const std::string storage =
      "<storage enabled='yes'><trace-prefix enabled='yes'>RUN</trace-prefix></storage>";
  const std::map<std::string, std::string> problems{
      {"true", "extrae.xml: No such file"},
      {"mkfifo extrae.xml", "extrae.xml: it is not a regular file"},
      {": >extrae.xml", "extrae.xml:1: no element found"},
      {R"(printf "\n\n<trace enabled='yes'>)" + storage + R"(\n<a></b>" >extrae.xml)",
       "extrae.xml:4: mismatched tag"},
      {R"(printf "<trace enabled='yes'>\n" >extrae.xml)", "extrae.xml:2: it ends inside an element"},
      {R"(printf '<trace>\n\xE9</trace>' >extrae.xml)", "extrae.xml:2: a character is misplaced, or not in"},
      {R"(echo '<?xml version="1.0" encoding="windows-1252"?><trace/>' >extrae.xml)",
       "extrae.xml:1: unknown encoding"},
      {R"(printf '\n<?xml version="1.0"?><trace/>' >extrae.xml)",
       "extrae.xml:2: XML or text declaration not at start"},
      {"echo '<project/>' >extrae.xml", "extrae.xml:1: the outermost element is not <trace>"},
      {R"(echo '<!DOCTYPE trace [<!ENTITY a "b">]><trace/>' >extrae.xml)",
       "extrae.xml:1: a DTD is not allowed"},
      {R"(printf '<a>\n%.0s' {1..17} >extrae.xml)", "extrae.xml:17: elements are nested more than 16 deep"},
      {"printf '<trace/>%1048569s' '' >extrae.xml", "extrae.xml: it is larger than 1 MiB"}};
  for (const auto& [make, message] : problems) {
    const Result result =
        sandbox.succeed("rm -rf extrae.xml set-0 TRACE.mpits; " + make + "; EXTRAE_ON=1 " + kWithXml);
    CHECK_HAS(result.err, message);
    CHECK(count_lines(result.err) == 1);
    CHECK(sandbox.has("TRACE.mpits"));
  }
  sandbox.succeed(std::string("rm -r set-0; ") + kWithXml);
  CHECK(!sandbox.has("set-0"));
}

TEST_CASE("settings with no effect are named in one line, unless they ask for nothing") {
  const Sandbox sandbox;
  write_xml(sandbox, "<burst enabled='yes' omp-statistics='yes' omp-summarization='no'/>");
  const std::string err =
      sandbox.succeed(std::string("EXTRAE_TRACE_TYPE=PARAVER EXTRAE_COUNTERS_SAMPLED=A ") + kWithXml).err;
  CHECK_HAS(
      err,
      "extrae: ignoring EXTRAE_COUNTERS_SAMPLED (no effect here); omp-statistics (line 3) in extrae.xml\n");
  CHECK(count_lines(err) == 1);
}

TEST_CASE("a value that is all $NAME$ comes from the environment") {
  const Sandbox sandbox;
  write_xml(sandbox, R"(<storage enabled="$USE$"><trace-prefix enabled="yes">$A$-x</trace-prefix>
                        <final-directory enabled="yes"> $A$ </final-directory></storage>
                        <user-functions enabled="yes" list="$UNSET$"/>)");
  const Result result =
      sandbox.succeed(std::string("USE=yes A=out ") + kWithXml + "program_name final_dir functions");
  CHECK(result.out == "program_name=$A$-x\nfinal_dir=out\nfunctions=\n");
  CHECK(result.err == "extrae: extrae.xml:5: <user-functions> uses $UNSET$, which is not set\n");
}

TEST_CASE("modules get their settings in one form from the XML and from variables") {
  const Sandbox sandbox;
  write_xml(sandbox, R"(<mpi enabled="yes"><counters enabled="yes"/></mpi>
    <callers enabled="yes"><mpi enabled="yes">1 - 3, 5</mpi></callers>
    <counters enabled="yes"><cpu enabled="yes">
      <set enabled="yes">A, B
        <sampling enabled="no">A</sampling> C</set>
      <set enabled="no" domain="all">D</set>
      <set enabled="yes" domain="USER" changeat-time="2M">E</set></cpu></counters>
    <bursts enabled="yes"><threshold enabled="yes">500u</threshold><mpi-statistics enabled="yes"/></bursts>
    <sampling enabled="yes" type="Virtual" period="50m"/>
    <dynamic-memory enabled="yes"><alloc enabled="yes" threshold="32768"/></dynamic-memory>)");
  const std::string names =
      "disable_mpi disable_omp mpi_counters_on mpi_caller counters counters_domain counters_change_time "
      "burst_threshold mpi_statistics sampling_clocktype sampling_period heap_alloc heap_threshold";
  const std::string expected =
      "disable_mpi=0\ndisable_omp=1\nmpi_counters_on=1\nmpi_caller=1-3,5\ncounters=A,B,C;E\n"
      "counters_domain=;user\ncounters_change_time=;120000000000ns\nburst_threshold=500000ns\n"
      "mpi_statistics=1\nsampling_clocktype=virtual\nsampling_period=50000000ns\nheap_alloc=1\n"
      "heap_threshold=32768\n";
  CHECK(sandbox.succeed(kWithXml + names).out == expected);
  CHECK(sandbox
            .succeed(R"(EXTRAE_DISABLE_OMP=1 EXTRAE_MPI_COUNTERS_ON=yes EXTRAE_MPI_CALLER=1-3,5 \
                EXTRAE_COUNTERS='A,B,C;E' EXTRAE_COUNTERS_DOMAIN=';user' EXTRAE_COUNTERS_CHANGE_TIME=';120' \
                EXTRAE_BURST_THRESHOLD=500us EXTRAE_MPI_STATISTICS=1 EXTRAE_SAMPLING_CLOCKTYPE=VIRTUAL \
                EXTRAE_SAMPLING_PERIOD=50ms EXTRAE_HEAP_ALLOC=1 EXTRAE_HEAP_THRESHOLD=32k \
                scenario configured )" +
                     names)
            .out == expected);
}

TEST_CASE("all that is ignored gets one line, and a senseless value one of its own") {
  const Sandbox sandbox;
  write_xml(sandbox, R"(<cuda enabled="yes"/><opencl enabled="no"/><bogus/>
    <buffer enabled="yes" colour="red"><size enabled="yes">many</size><circular/></buffer>
    <others enabled="yes"><finalize-on-signal enabled="yes" SIGTERM="yes"/></others>)");
  CHECK(sandbox.succeed(std::string("EXTRAE_ON=1 EXTRAE_DIR=elsewhere ") + kWithXml).err ==
        "extrae: ignoring extrae.xml:4: <size>=many: it must be a whole number\n"
        "extrae: ignoring <cuda> (line 3), <bogus> (line 3), colour (line 4), <circular> with no "
        "enabled=\"yes\" (line 4) in extrae.xml; EXTRAE_DIR (the XML decides)\n");
  CHECK(sandbox.has("TRACE.mpits"));
}

TEST_CASE("extrae run finds the raw files and writes its own outputs whatever the XML says") {
  const Sandbox sandbox;
  write_xml(sandbox, std::string(kStorage) + "<merge enabled='yes'>theirs.prv</merge>");
  for (const std::string command :
       {"EXTRAE_CONFIG_FILE=extrae.xml extrae run -o out.prv scenario configured",
        "extrae run -o out.prv env EXTRAE_CONFIG_FILE=extrae.xml scenario configured"}) {
    CHECK(sandbox.succeed("rm -f out.*; " + command + "; ls | xargs").out ==
          "extrae.xml out.extrae out.pcf out.prv out.row\n");
    CHECK(values_of(sandbox.load("out.prv"), 1000) == Values{1, 2, 3});
  }
}
