#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "shared/config/configured.h"
#include "support/scenario.h"

using namespace test;

namespace {

std::string files_in(const Sandbox& sandbox) { return sandbox.succeed("ls | xargs").out; }

}  // namespace

TEST_CASE("the XML's merge writes a trace, named by its text, its binary or the program") {
  const Sandbox sandbox;
  const std::map<std::string, std::string> names{
      {"<merge enabled='yes'/>", "extrae_tests.prv"},
      {"<merge enabled='yes' binary='/usr/bin/julia'/>", "julia.prv"},
      {"<merge enabled='yes' binary='julia' max-memory='1' synchronization='no'>\n named \n</merge>",
       "named.prv"}};
  for (const auto& [merge, name] : names) {
    write_xml(sandbox, merge);
    CHECK(sandbox.succeed(kWithXml).err == "");
    CHECK(values_of(sandbox.load(name), 1000) == Values{1, 2, 3});
    CHECK(sandbox.has("TRACE.mpits"));
  }
  sandbox.succeed(std::string("rm -r *.p* *.row; EXTRAE_OUTPUT=ours.pftrace ") + kWithXml);
  CHECK(files_in(sandbox) == "TRACE.mpits extrae.xml ours.pftrace set-0\n");
  sandbox.succeed(std::string("rm -r ours.* set-0 TRACE.mpits; EXTRAE_DISABLE_MERGE=1 ") + kWithXml);
  CHECK(files_in(sandbox) == "TRACE.mpits extrae.xml set-0\n");
}

TEST_CASE("the XML's merge can spare earlier traces and remove the raw files") {
  const Sandbox sandbox;
  write_xml(sandbox, "<merge enabled='yes' overwrite='no' keep-mpits='no'>a.prv</merge>");
  CHECK(sandbox.succeed(std::string(kWithXml) + "; " + kWithXml).err == "");
  sandbox.succeed("EXTRAE_CONFIG_FILE=extrae.xml extrae run scenario configured; rm *.pcf *.row");
  CHECK(files_in(sandbox) == "a.0001.prv a.0002.extrae a.0002.prv a.prv extrae.xml\n");
}

TEST_CASE("run removes raw files from a chosen directory only if asked") {
  const Sandbox sandbox;
  const std::string run = "EXTRAE_DIR=raw extrae run -o out.prv scenario configured; ls raw | xargs";
  CHECK(sandbox.succeed("EXTRAE_KEEP_MPITS=0 " + run).out == "\n");
  CHECK(sandbox.succeed(run).out == "TRACE.mpits set-0\n");
}

TEST_CASE("raw files stay when an output fails") {
  const Sandbox sandbox;
  sandbox.succeed("touch file; EXTRAE_KEEP_MPITS=0 EXTRAE_OUTPUT=good.prv,file/bad.prv scenario configured");
  CHECK(values_of(sandbox.merge(), 1000) == Values{1, 2, 3});
}

// Its child, a copy or another program, has ended before it records anything.
TRACED_PROGRAM(late_parent) {
  if (fork() == 0) {
    if (arguments.at(0) == "exec") execlp("scenario", "scenario", "configured", nullptr);
    emit_range(1000, 1, 3);
    return;
  }
  wait(nullptr);
  Extrae_event(1000, 4);
}

TEST_CASE("removing raw files loses no process that comes later") {
  const Sandbox sandbox;
  const std::string removing = "rm -f out.*; export EXTRAE_KEEP_MPITS=0 EXTRAE_OUTPUT=out.prv; ";
  for (const std::string how : {"fork", "exec"}) {
    CHECK(sandbox.succeed((removing + "scenario late_parent ").append(how)).err == "");
    CHECK(values_of(sandbox.load("out.prv"), 1000) == Values{1, 2, 3, 4});
    CHECK(files_in(sandbox) == "out.pcf out.prv out.row\n");
  }

  CHECK_HAS(
      sandbox.succeed(removing + "export EXTRAE_RUN_ID=job; scenario configured; scenario configured").err,
      "the raw files are kept");
  CHECK(values_of(sandbox.load("out.prv"), 1000).size() == 6);
}

TRACED_PROGRAM(one_user_function) {
  std::printf("%llu", Extrae_user_function(1));
  Extrae_user_function(0);
}

TEST_CASE("the command's merge obeys the settings") {
  const Sandbox sandbox;
  const int64_t address = std::stoll(sandbox.succeed("EXTRAE_ON=1 scenario one_user_function").out);
  sandbox.succeed(R"(extrae merge . -o a.prv
      export EXTRAE_TRANSLATE_ADDRESSES=0 EXTRAE_OVERWRITE=0; extrae filter . --from 0 -o a.prv
      EXTRAE_KEEP_MPITS=0 extrae merge . -o a.prv)");
  CHECK(values_of(sandbox.load("a.prv"), 60000019).front() != address);
  CHECK(values_of(sandbox.load("a.0001.prv"), 60000019).front() == address);
  CHECK(values_of(sandbox.load("a.0002.prv"), 60000019).front() == address);
  CHECK(!sandbox.has("set-0"));
}

TEST_CASE("every kind of merge adds the labels of EXTRAE_LABELS") {
  const Sandbox sandbox;
  sandbox.write("labels", "EVENT_TYPE\r\n0 1000 Phase\r\nVALUES\r\n2 Solve\r\n");
  for (const std::string merge :
       {"EXTRAE_OUTPUT=out.prv scenario configured", "mpi2prv -f TRACE.mpits -o out.prv",
        "extrae merge . -o out.prv", "extrae run -o out.prv scenario configured"}) {
    sandbox.succeed("rm -f out.*; EXTRAE_LABELS=labels " + merge);
    const PrvFile trace = sandbox.load("out.prv");
    CHECK(trace.type_names.at(1000) == "Phase");
    CHECK(trace.labels.at(1000).at(2) == "Solve");
  }
  CHECK_HAS(sandbox.succeed("EXTRAE_LABELS=absent extrae merge . -o out.prv").err,
            "EXTRAE_LABELS is ignored");
}
