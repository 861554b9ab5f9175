<?xml version='1.0'?>
<!-- Like old Nextflow's, it names another machine's install and asks for much that a JVM has no use for. -->
<trace enabled="yes" home="/no/such/extrae/2.5.0" initial-mode="detail" type="paraver" xml-parser-id="Id: 2013">
  <mpi enabled="yes"><counters enabled="yes"/></mpi>
  <openmp enabled="yes"><locks enabled="no"/><counters enabled="yes"/></openmp>
  <pthread enabled="yes"><locks enabled="no"/><counters enabled="yes"/></pthread>
  <callers enabled="yes"><mpi enabled="yes">1-2</mpi><sampling enabled="yes">1-4</sampling></callers>
  <counters enabled="yes">
    <cpu enabled="yes" starting-set-distribution="1">
      <set enabled="yes" domain="all">PAPI_TOT_CYC,PAPI_TOT_INS,PAPI_L2_DCM</set>
    </cpu>
    <network enabled="no"/>
  </counters>
  <merge enabled="no" keep-mpits="yes">$TRACE_NAME$</merge>
</trace>
