"""What the example schedulers share: the protocol's lines, and whether a task fits (docs/protocol.md)."""

import json
import re
import sys
from typing import Any, Iterator

Json = dict[str, Any]
Amounts = dict[str, float]


def send(kind: str, **fields: object) -> None:
    """Makes one call. It leaves when the next line is read."""
    sys.stdout.write(json.dumps({"type": kind, **fields}) + "\n")


class View:
    """What the framework has been told so far."""

    def __init__(self) -> None:
        self.jobs: dict[int, Json] = {}  # those with waiting tasks, oldest first
        self.offers: dict[int, Json] = {}  # not yet answered, oldest first
        self.attributes: dict[str, dict[str, str]] = {}  # by agent

    def turns(self) -> Iterator[None]:
        """Yields whenever it is the scheduler's turn, and then says done for it."""
        while self.read_news():
            yield
            send("done")

    def read_news(self) -> bool:
        """Reads up to the next `decide`. False when the run is over."""
        sys.stdout.flush()
        for line in sys.stdin.buffer:
            news = json.loads(line)
            if news["type"] == "decide":
                return True
            if news["type"] == "hello" and news["protocol"] != 1:
                sys.exit("this scheduler speaks version 1 of the protocol")
            elif news["type"] == "agent":
                self.attributes[news["agent"]] = news["attributes"]
            elif news["type"] == "job":
                self.note_job(news)
            elif news["type"] == "offers":
                for offer in news["offers"]:
                    offer["amounts"] = news["sets"][offer["set"]]["amounts"]
                    self.offers[offer["id"]] = offer
            elif news["type"] == "rescind":
                self.offers.pop(news["offer"], None)
        return False

    def note_job(self, job: Json) -> None:
        if job["reserve"] or re.search(r"[\[{]", job["resources"]["text"]):
            sys.exit("this scheduler counts amounts only: no reserving, revocable resources or named ports")
        self.jobs[job["job"]] = job
        if job["waiting"] == 0:
            del self.jobs[job["job"]]
        elif job["change"] == "restarted":
            self.jobs = dict(sorted(self.jobs.items()))

    def room(self, job: Json, offer: Json, left: Amounts) -> int:
        """How many of the job's waiting tasks fit into `left`, on the offer's agent and in its role."""
        tasks: int = job["waiting"]
        for name, need in job["resources"]["amounts"].items():
            have = left.get(name, 0)
            if have < need:
                return 0
            tasks = min(tasks, round(have * 1000) // round(need * 1000))  # amounts are whole thousandths
        attributes = self.attributes[offer["agent"]]
        suits = job["role"] in (None, offer["role"]) and all(is_met(c, attributes) for c in job["constraints"])
        return tasks if suits else 0

    def launch(self, job: Json, tasks: int, offers: list[int]) -> None:
        send("launch", offers=offers, job=job["job"], tasks=tasks)
        for offer in offers:
            self.offers.pop(offer, None)
        job["waiting"] -= tasks
        if job["waiting"] == 0:
            del self.jobs[job["job"]]

    def decline_all(self) -> None:
        if self.offers:
            send("decline", offers=list(self.offers))
            self.offers.clear()


def is_met(constraint: Json, attributes: dict[str, str]) -> bool:
    value = attributes.get(constraint["attribute"])
    if value is None or constraint["test"] == "exists":
        holds = value is not None
    elif constraint["test"] == "equals":
        holds = value == constraint["operand"]
    else:
        holds = re.fullmatch(constraint["operand"], value) is not None
    return bool(holds != constraint["negated"])


def add(amounts: Amounts, more: Amounts, times: int = 1) -> Amounts:
    return amounts | {name: round(amounts.get(name, 0) + times * amount, 3) for name, amount in more.items()}
