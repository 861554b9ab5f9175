// WAITS runs until there is a file called go. With --fail, a task beside it aborts the run.

params.fail = false

process FIRST {
  output:
  path 'first'

  script:
  "touch first"
}

process WAITS {
  input:
  path first

  script:
  """
  extrae-cmd init 0 1 enter 0 waiting
  touch ${projectDir}/waiting
  for _ in \$(seq 1200); do [ -e ${projectDir}/go ] || sleep 0.1; done
  """
}

process FAILS {
  input:
  path first

  when:
  params.fail

  script:
  """
  for _ in \$(seq 1200); do [ -e ${projectDir}/waiting ] || sleep 0.1; done
  exit 5
  """
}

workflow {
  FIRST()
  WAITS(FIRST.out)
  FAILS(FIRST.out)
}
