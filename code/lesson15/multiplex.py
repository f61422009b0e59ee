"""Estimate a count by watching for a quarter of the time, as perf must when counters are few."""

import mmap
import resource

JOBS = {"steady": [100] * 40, "one burst": [4000] + [0] * 39}  # new pages in each slice of time


def faults_so_far() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_minflt


def faults_from(pages: int) -> int:
    """Touch that many new pages, and count the page faults."""
    before = faults_so_far()
    for _ in range(pages):
        with mmap.mmap(-1, mmap.PAGESIZE) as page:
            page[0] = 1
    return faults_so_far() - before


if __name__ == "__main__":
    for name, slices in JOBS.items():
        counts = [faults_from(pages) for pages in slices]
        estimates = [4 * sum(counts[turn::4]) for turn in range(4)]
        print(f"{name:9}  true count {sum(counts)}, estimates from each quarter {estimates}")
