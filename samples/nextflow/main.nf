// Counts primes in three ranges side by side. The tasks need extrae-cmd on PATH: source etc/extrae.sh first.

process SPLIT {
  output:
  path 'range_*'

  script:
  """
  seq 2 60000 | split --lines 20000 --numeric-suffixes - range_
  """
}

// The instrumented step. One range fails at its first attempt, to show a retry.
process SIEVE {
  tag "${range.name}"
  errorStrategy 'retry'

  input:
  path range

  output:
  path "${range}.primes"

  script:
  """
  extrae-cmd init 0 1 name-thread 0 sieve enter 0 factor
  factor < ${range} > factors
  extrae-cmd leave 0 factor
  if [ ${range} = range_01 ] && [ ${task.attempt} = 1 ]; then exit 3; fi
  extrae-cmd enter 0 select
  awk 'NF == 2 { print \$2 }' factors > ${range}.primes
  extrae-cmd leave 0 select fini
  """
}

process GATHER {
  input:
  path lists

  output:
  stdout

  script:
  """
  echo "\$(cat ${lists} | wc -l) primes"
  """
}

workflow {
  SPLIT()
  SIEVE(SPLIT.out.flatten())
  GATHER(SIEVE.out.collect(sort: true)).view()
}
