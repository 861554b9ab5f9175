"""The sample service: one plain report names its slow requests, however they were served."""

import os
import re

import jvms
import perfetto_reader

SLOW_IDS = {"threads": 1503, "futures": 1510, "virtual": 1520}


def test_one_report_names_each_slow_request_and_its_query(sandbox):
    java = [*jvms.java("21+"), "-XX:TieredStopAtLevel=1", "-cp", jvms.JAR, "-Dextrae.output=a.prv,a.pftrace"]
    result = sandbox.run(*java, jvms.SOURCE / "samples/service/Service.java", *SLOW_IDS.values())
    assert (result.stdout.split(",")[0], result.stderr) == ("3000 requests", "")
    report = sandbox.run("extrae", "report", "a.prv").stdout
    for way, slow_id in SLOW_IDS.items():
        query = f"SELECT * FROM orders WHERE customer = {slow_id % 500} OR note LIKE '%gift%'"
        assert re.search(rf"id={slow_id} way={way}\n.*{re.escape(query)}", report), report
    # The eight clients keep about as many requests open. Beside those, the two pools and the carriers have rows.
    assert len(perfetto_reader.read(sandbox / "a.pftrace").threads) < 40 + os.cpu_count()
