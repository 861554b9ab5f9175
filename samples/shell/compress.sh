#!/bin/sh
# Compresses the same text at three levels side by side, a row for each. Run it with EXTRAE_OUTPUT=compress.prv.
set -eu

extrae-cmd init 0 3 name-type 1000 "Compressed bytes"
row=0
for level in 1 6 9; do
  (
    extrae-cmd name-thread $row "Level $level" enter $row gzip level=$level
    size=$(seq 100000 | gzip -$level | wc -c)
    extrae-cmd leave $row gzip emit $row 1000 "$size"
  ) &
  row=$((row + 1))
done
wait
extrae-cmd mark 0 "all done" fini
