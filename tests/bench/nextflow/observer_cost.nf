// Reports made-up tasks to the plugin's observer, and prints its time and memory. Each task reads a file of the one before.
//   nextflow run tests/bench/nextflow/observer_cost.nf -plugins nf-extrae@0.1.0

params.tasks = 50000

def heapInUse() {
  3.times { System.gc() }
  return Runtime.runtime.totalMemory() - Runtime.runtime.freeMemory()
}

def directoryOf(int id) {
  def digits = id.toString().md5()
  return workflow.workDir.resolve(digits[0..1]).resolve(digits[2..-1])
}

def report(observer, int id) {
  def task = new nextflow.processor.TaskRun(id: nextflow.processor.TaskId.of(id), name: "STEP ($id)",
    workDir: directoryOf(id), config: new nextflow.processor.TaskConfig())
  if (id > 1) {
    def input = new nextflow.script.params.FileInParam(new Binding(), [])
    task.setInput(input, [new nextflow.file.FileHolder(directoryOf(id - 1).resolve('out'), directoryOf(id - 1))])
  }
  def handler = new nextflow.executor.NopeTaskHandler(task)
  handler.status = nextflow.processor.TaskStatus.COMPLETED
  def record = new nextflow.trace.TraceRecord()
  def submit = workflow.start.toInstant().toEpochMilli() + id * 10L
  record.putAll(hash: directoryOf(id).toString()[-33..-25], process: 'STEP', exit: 0, attempt: 1, submit: submit,
    start: submit + 100, complete: submit + 1000, realtime: 880, peak_rss: 1 << 24, rchar: 123456, wchar: 654321,
    workdir: task.workDir.toString())
  def before = System.nanoTime()
  observer.onProcessPending(handler, record)
  observer.onProcessSubmit(handler, record)
  observer.onProcessStart(handler, record)
  observer.onProcessComplete(handler, record)
  return System.nanoTime() - before
}

workflow {
  def observer = nextflow.Global.session.observers.find { it.toString() == 'nf-extrae' }
  long nanoseconds = report(observer, 1)
  def heap = heapInUse()
  (2..params.tasks).each { nanoseconds += report(observer, it) }
  println "${nanoseconds.intdiv(params.tasks * 1000L)} us for each task; the heap grew by ${(heapInUse() - heap) >> 10} KiB"
  def before = System.currentTimeMillis()
  observer.onFlowComplete()
  println "the conversion took ${System.currentTimeMillis() - before} ms"
}
