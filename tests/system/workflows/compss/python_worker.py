"""Makes the calls of a PyCOMPSs worker, which forks a process for each executor."""

import multiprocessing
import time

import pyextrae.multiprocessing as pyextrae

SYNC, EXECUTOR, USER_CODE = 8_000_666, 8_001_006, 9_000_100


def execute(executor):
    pyextrae.eventandcounters(EXECUTOR, executor)
    pyextrae.eventandcounters(USER_CODE, executor + 1)
    pyextrae.eventandcounters(USER_CODE, 0)


pyextrae.eventandcounters(SYNC, 1)
for number in range(2):
    process = multiprocessing.get_context("fork").Process(target=execute, args=[number])
    process.start()
    process.join()
pyextrae.eventandcounters(SYNC, 0)
pyextrae.eventandcounters(SYNC, int(time.time()))
