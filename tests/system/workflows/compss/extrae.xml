<?xml version='1.0'?>
<!-- Like COMPSs', with pthreads off and a directory that is filled in on each node. -->
<trace enabled="yes" initial-mode="detail" type="paraver">
  <user-functions enabled="no" list=""/>
  <pthread enabled="no"><counters enabled="yes"/></pthread>
  <counters enabled="yes">
    <cpu enabled="yes" starting-set-distribution="1">
      <set enabled="yes" domain="all" changeat-time="0ms">PAPI_TOT_CYC,PAPI_TOT_INS,RESOURCE_STALLS</set>
    </cpu>
  </counters>
  <storage enabled="yes">
    <temporal-directory enabled="yes">@DIRECTORY@</temporal-directory>
    <final-directory enabled="yes">@DIRECTORY@</final-directory>
  </storage>
  <buffer enabled="yes"><size enabled="yes">100000</size><circular enabled="no"/></buffer>
  <merge enabled="no"/>
</trace>
