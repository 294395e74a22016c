"""Sharing a range of work among threads. The compiled loops release the interpreter's lock."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import pairwise

# Calls work(first, last) on parts that make up range(count), and returns when all are done.
Share = Callable[[Callable[[int, int], object], int], None]


def alone(work: Callable[[int, int], object], count: int) -> None:
    work(0, count)


@contextmanager
def sharing(threads: int) -> Iterator[Share]:
    """Give a function that shares work among this many threads."""
    if threads == 1:
        yield alone
        return
    with ThreadPoolExecutor(threads - 1) as pool:

        def share(work: Callable[[int, int], object], count: int) -> None:
            parts = max(1, min(threads, count))
            own, *others = pairwise(count * part // parts for part in range(parts + 1))
            futures = [pool.submit(work, *part) for part in others]
            work(*own)
            for future in futures:
                future.result()

        yield share
