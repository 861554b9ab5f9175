"""Records on two threads."""

import threading

import extrae


def work():
    with extrae.region("work"):
        pass


with extrae.Session("run.prv"), extrae.region("load"):
    thread = threading.Thread(target=work)
    thread.start()
    thread.join()
