// Programs of every language inside tasks, and the less common ways for a task to end or to pass on a file.

process LANGUAGES {
  output:
  path '**'

  script:
  """
  mkdir below && cd below
  ${projectDir}/native
  java -cp ${params.jar}:${projectDir} Guest
  PYTHONPATH=${params.modules} ${params.python} -c 'import extrae
  with extrae.region("in Python"): pass'
  touch made
  """
}

process SCRATCH {
  scratch true

  input:
  path files

  output:
  path '*'

  script:
  """
  extrae-cmd init 0 1 enter 0 "in a script"
  (cd / && extrae-cmd leave 0 "in a script" fini)
  echo \$EXTRAE_CLOCK \$EXTRAE_RUN_ID > settings
  """
}

process LINK {
  input:
  path settings

  output:
  path 'link'

  script:
  "ln -s ${settings} link"
}

process STORED {
  storeDir 'store'

  input:
  path link

  output:
  path 'kept'

  script:
  "cat ${link} > kept"
}

process NATIVE {
  input:
  val link

  output:
  path 'copy'

  exec:
  task.workDir.resolve('copy').text = link.text
}

process IGNORED {
  errorStrategy 'ignore'
  tag "a\tb\\c"

  input:
  path kept
  path collected

  script:
  "exit 7"
}

workflow {
  LANGUAGES().flatten().view { "output ${it.name}" }
  SCRATCH(LANGUAGES.out).flatten().view { "output ${it.name}" }
  IGNORED(STORED(LINK(SCRATCH.out)), SCRATCH.out.collectFile(name: 'collected'))
  NATIVE(LINK.out)
}
