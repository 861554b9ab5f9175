#!/usr/bin/env bash
# Runs a Java program under the agent. It takes the arguments of Extrae's command of the same name.
set -euo pipefail

readonly usage='Usage: extraej [-v] [-agent OPTIONS] -- [JAVA OPTIONS] CLASS [ARGUMENTS]

Runs java with the tracing agent, and with the SDK on CLASSPATH. Set EXTRAE_OUTPUT or EXTRAE_CONFIG_FILE.

  -v                 print the command
  -agent OPTIONS     options for the agent, such as include=com.example.*,output=run.pftrace
  -keep, -reuse DIR  accepted and ignored: classes are instrumented as they load'

fail() {
  echo "extraej: $2" >&2
  exit "$1"
}

verbose=false
options=
while [[ ${1-} != -- ]]; do
  case ${1-} in
    -v) verbose=true ;;
    -keep) echo "extraej: -keep is ignored: classes are instrumented as they load, so there are no files" >&2 ;;
    -reuse | -agent)
      [[ $# -ge 2 && $2 != -- ]] || fail 2 "$1 needs a value"
      if [[ $1 == -agent ]]; then
        options+=${options:+,}$2
      else
        echo "extraej: -reuse is ignored: classes are instrumented as they load" >&2
      fi
      shift
      ;;
    -h | -help | --help)
      echo "$usage"
      exit
      ;;
    '') fail 2 "the program is missing"$'\n'"$usage" ;;
    *) fail 2 "unknown option $1; put -- before the program and Java's own options" ;;
  esac
  shift
done
shift
[[ $# -gt 0 ]] || fail 2 "name the program after --"

prefix=$(dirname "$(dirname "$(readlink -f "$0")")")
agent=$prefix/share/java/extrae-agent.jar
[[ -f $agent ]] ||
  fail 1 "this install has no agent ($agent); build it again with Maven (mvn) on PATH and its repository in reach"
[[ -z ${EXTRAE_CONFIG_FILE-} || -r $EXTRAE_CONFIG_FILE ]] ||
  fail 1 "cannot read $EXTRAE_CONFIG_FILE, which EXTRAE_CONFIG_FILE names"
java=$(command -v "${JAVA_HOME:+$JAVA_HOME/bin/}java") ||
  fail 1 "cannot find ${JAVA_HOME:+$JAVA_HOME/bin/}java; set JAVA_HOME to a JDK or JRE"

command=("$java" "-javaagent:$agent${options:+=$options}")
# From JDK 24 on the JVM warns of native libraries without this flag, and old ones refuse it.
release=$(dirname "$(readlink -f "$java")")/../release
if [[ -r $release && $(<"$release") =~ JAVA_VERSION=\"([0-9]+) && ${BASH_REMATCH[1]} -ge 24 ]]; then
  command+=(--enable-native-access=ALL-UNNAMED)
fi

export CLASSPATH=$prefix/share/java/extrae-sdk.jar:${CLASSPATH:-.}
# For programs that carry their own copy of Extrae's Wrapper class.
export LD_LIBRARY_PATH=$prefix/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
if $verbose; then
  echo "extraej: CLASSPATH=$CLASSPATH ${command[*]} $*" >&2
fi
exec "${command[@]}" "$@"
