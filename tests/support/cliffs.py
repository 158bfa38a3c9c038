"""Usage: cliffs.py OFFERSIM FOLDER FIRST-SEED LAST-SEED [WAY...]

Looks for commands whose time grows faster than their work. It grows each random trace in several ways, to two sizes ten
times apart, and compares each command's CPU time for each event. It prints the cliffs, keeps their larger traces in
FOLDER, and exits with 1 if there is one.
"""

import copy
import json
import os
import re
import resource
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

Node = dict[str, Any]

SIZES = (10, 100)
STEEPEST = 2  # times the time for each event
SHORTEST = 0.25  # seconds: a command that takes less is no cliff
LONGEST = 10  # seconds of CPU time, after which it is stopped


def times(value: Any, factor: float) -> Any:
    """A number, or a distribution of numbers, multiplied."""
    if isinstance(value, dict):
        return {key: times(each, factor) for key, each in value.items()}
    return [times(each, factor) for each in value] if isinstance(value, list) else value * factor


def scale(nodes: Iterator[Node] | list[Node], key: str, factor: float, default: int | None = None) -> None:
    for node in nodes:
        if key in node or default:
            node[key] = times(node.get(key, default), factor)


def jobs(trace: Node) -> list[Node]:
    return [job for framework in trace["frameworks"] for job in framework["jobs"] if "running_on" not in job]


def larger_jobs(trace: Node, size: int) -> None:
    changes = [event[kind] for event in trace["events"] for kind in ("scale", "deploy") if kind in event]
    scale(trace["agents"], "count", size, 1)
    scale(jobs(trace) + [stage for job in jobs(trace) for stage in job.get("stages", [])] + changes, "tasks", size)
    scale(jobs(trace), "backlog", size)


def more_jobs(trace: Node, size: int) -> None:
    scale(trace["agents"], "count", size, 1)
    scale(jobs(trace), "every", 1 / size)
    scale(jobs(trace), "backlog", size)


def more_frameworks(trace: Node, size: int) -> None:
    scale(trace["agents"], "count", 3, 1)
    scale((framework for framework in trace["frameworks"] if framework["name"] != "placed"), "count", size // 2, 1)


def longer(trace: Node, size: int) -> None:
    scale([trace], "duration", size)


WAYS: dict[str, Callable[[Node, int], None]] = {
    way.__name__.replace("_", "-"): way for way in (larger_jobs, more_jobs, more_frameworks, longer)
}


def cpu_seconds(*arguments: object) -> tuple[float, str | None]:
    """And what it printed, or None if it was stopped."""
    before = os.times()
    done = subprocess.run(
        [program, *map(str, arguments)],
        capture_output=True,
        text=True,
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (LONGEST, LONGEST)),
    )
    after = os.times()
    seconds = after.children_user + after.children_system - before.children_user - before.children_system
    if done.returncode != 0 and seconds < 0.8 * LONGEST:
        sys.exit(f"offersim {' '.join(map(str, arguments))} failed with {done.returncode}: {done.stderr}")
    return seconds, done.stdout if done.returncode == 0 else None


def measure(path: Path) -> tuple[int, dict[str, float]]:
    """How many events the trace has, or 0 if it was stopped before they were counted; and each command's time."""
    out = folder / "out"
    seconds = {"check": cpu_seconds("check", path)[0]}
    seconds["run"], summary = cpu_seconds("run", path, "-o", out, "--force", "--no-plot", "--json")
    if not summary:
        return 0, seconds
    waiter = max(json.loads(summary)["frameworks"], key=lambda framework: float(framework["waiting_seconds"]))
    seconds["explain"] = cpu_seconds("explain", out, "--framework", waiter["name"])[0]
    seconds["replay"] = cpu_seconds("replay", out, "--event", "launch")[0]
    seconds["replay --at"] = cpu_seconds("replay", out, "--at", "100s")[0]
    seconds["replay --verify"], verdict = cpu_seconds("replay", out, "--verify")
    events = re.search(r"([\d,]+) events", verdict or "")
    return int(events[1].replace(",", "")) if events else 0, seconds


def cliffs(trace: Node, way: str, path: Path) -> Iterator[str]:
    measured = []
    for size in SIZES:
        grown = copy.deepcopy(trace)
        WAYS[way](grown, size)
        path.write_text(json.dumps(grown))
        measured.append(measure(path))
    (few, short), (many, long) = measured
    work = max(many / few if few and many else 0, SIZES[1] / SIZES[0])
    for command, seconds in long.items():
        # The clock ticks every 10 ms, so a short time counts as its upper bound.
        ratio = seconds / (short.get(command, seconds) + 0.01) / work
        if seconds >= SHORTEST and (ratio > STEEPEST or (not many and seconds >= 0.8 * LONGEST)):
            verdict = f"{ratio:.1f} times as long for each event" if many else "stopped"
            yield f"{path.name}: {command}: {short.get(command, 0):.2f} s, then {seconds:.2f} s: {verdict}"


program, folder = sys.argv[1], Path(sys.argv[2])
folder.mkdir(exist_ok=True)
found = 0
for seed in range(int(sys.argv[3]), int(sys.argv[4]) + 1):
    script = Path(__file__).with_name("random_trace.py")
    drawn = json.loads(subprocess.check_output([sys.executable, script, str(seed)]))
    drawn["allocator"]["cost"] = "none"  # or a large cluster would have few passes
    for name in sys.argv[5:] or WAYS:
        kept = folder / f"{seed}-{name}.json"
        lines = list(cliffs(drawn, name, kept))
        found += len(lines)
        if lines:
            print(*lines, sep="\n", flush=True)
        else:
            kept.unlink()
sys.exit(1 if found else 0)
