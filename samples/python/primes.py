"""Counts primes in a pool of processes. Run `python primes.py`, and open primes.pftrace at ui.perfetto.dev."""

import enum
import math
import multiprocessing

import extrae


class Phase(enum.Enum):
    SPLIT = enum.auto()
    SEARCH = enum.auto()


PHASE = extrae.EnumType(Phase)
FOUND = extrae.Counter("Primes found")


@extrae.traced
def count_primes(numbers: range) -> int:
    extrae.attribute("first", numbers.start)
    return sum(all(number % divisor for divisor in range(2, math.isqrt(number) + 1)) for number in numbers)


def main() -> None:
    with extrae.Session("primes.pftrace", "primes.prv"):
        PHASE.set(Phase.SPLIT)
        blocks = [range(max(start, 2), start + 5000) for start in range(0, 40000, 5000)]
        PHASE.set(Phase.SEARCH)
        total = 0
        with extrae.region("pool", blocks=len(blocks)), multiprocessing.Pool(2) as pool:
            for count in pool.imap_unordered(count_primes, blocks):
                total += count
                FOUND.set(total)
        PHASE.end()
    print(total, "primes")


if __name__ == "__main__":
    main()
