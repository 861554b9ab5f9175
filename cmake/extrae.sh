# shellcheck shell=bash
# Source this file to use the install that holds it. A shell other than bash or zsh cannot tell where a
# sourced file is, so there EXTRAE_HOME must be set first.

# shellcheck disable=SC2128  # a plain sh cannot parse an array subscript
extrae_script=${BASH_SOURCE:-${ZSH_VERSION:+$0}}
if [ -n "$extrae_script" ]; then
  EXTRAE_HOME=$(CDPATH='' cd -- "$(dirname -- "$extrae_script")/.." && pwd)
fi
unset extrae_script

if [ -x "${EXTRAE_HOME:-/nonexistent}/bin/extrae" ]; then
  export EXTRAE_HOME
  # The system's directories are searched already, and must not come before the user's.
  if [ "$EXTRAE_HOME" != /usr ]; then
    export PATH="$EXTRAE_HOME/bin:$PATH"
    export LD_LIBRARY_PATH="$EXTRAE_HOME/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
    export PKG_CONFIG_PATH="$EXTRAE_HOME/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}"
    # An empty entry stands for man's own directories.
    export MANPATH="$EXTRAE_HOME/share/man:${MANPATH:-}"
  fi
  # Here an empty entry would stand for the working directory.
  export PYTHONPATH="$EXTRAE_HOME/libexec:$EXTRAE_HOME/lib${PYTHONPATH:+:$PYTHONPATH}"
else
  echo "extrae.sh: set EXTRAE_HOME to the install's directory first" >&2
  false
fi
