"""Each reader's speed: `python -m benchmarks.readers [--profile READER] [FOLDER...]`.

A reader is timed on its logs in the folders, or on its fixtures if they hold none. The figure is
megabytes of log for each second of CPU spent capturing, linking and reading them.
"""

import argparse
import cProfile
import os
import pstats
import tempfile
import time
from pathlib import Path

from agentsite.archive.discovery import discover_paths
from agentsite.config import Settings
from agentsite.model import Spool
from agentsite.readers import all_readers
from agentsite.readers.common.reader import BytesStream, Capture, Family, UnsupportedLogError
from tests.support.fixtures import lay_out, snapshot_file

ROUNDS = 5
ROUND_SECONDS = 0.1


def logs_by_reader(folders):
    logs = {}
    for found in discover_paths(folders, Settings(), None).found:
        logs.setdefault(found.agent, []).append(found.source.path)
    return logs


def captured(reader, source):
    """With each stream read once, as the archive does."""
    try:
        for capture in reader.capture(source):
            streams = {}
            for name, stream in capture.streams.items():
                with stream.open() as file:
                    streams[name] = BytesStream(file.read())
            yield Capture(capture.head, capture.source, streams)
    except UnsupportedLogError:
        return


def read_all(reader, logs):
    for source in reader.gather(logs):
        for capture in captured(reader, source):
            reader.link(capture)
            with Spool() as spool:
                reader.read(Family([capture], {}, spool))


def seconds_to_read(reader, logs):
    """The best of several rounds. The first also pays for imports."""
    times = []
    for _ in range(ROUNDS):
        start, passes = time.process_time(), 0
        while not passes or time.process_time() - start < ROUND_SECONDS:
            read_all(reader, logs)
            passes += 1
        times.append((time.process_time() - start) / passes)
    return min(times)


def profile(reader, logs):
    read_all(reader, logs)
    with cProfile.Profile(time.process_time) as profiler:
        seconds_to_read(reader, logs)
    pstats.Stats(profiler).strip_dirs().sort_stats("tottime").print_stats(15)


def main(scratch):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--profile", choices=list(all_readers()))
    options = parser.parse_args()
    given = logs_by_reader(options.folders)
    rows = []
    for name, reader in all_readers().items():
        if options.profile not in (None, name) or not (
            name in given or snapshot_file(name).exists()
        ):
            continue
        logs = given.get(name) or logs_by_reader([lay_out(name, scratch / name)])[name]
        if options.profile:
            profile(reader, logs)
        megabytes = sum(map(os.path.getsize, logs)) / 1e6
        origin = "given" if name in given else "fixtures"
        rows.append((megabytes / seconds_to_read(reader, logs), name, len(logs), megabytes, origin))
    print(f"{'Reader':14}{'MB/s':>7}{'Logs':>6}{'MB':>8}  From")
    for speed, name, count, megabytes, origin in sorted(rows, reverse=True):
        print(f"{name:14}{speed:7.1f}{count:6}{megabytes:8.2f}  {origin}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
