#!/usr/bin/env -S python3 -B
"""Fills each offer in turn with the oldest tasks that fit, and declines the rest, as the built-in model does."""

from protocol import Amounts, Json, View, add, send


def least_need(view: View) -> Amounts:
    """No waiting task asks for less, so most offers of a full cluster need not be tried on each job."""
    needs = [job["resources"]["amounts"] for job in view.jobs.values()]
    return {name: min(need.get(name, 0) for need in needs) for name in needs[0]} if needs else {}


def fill(view: View, offer: Json) -> None:
    left = offer["amounts"]
    untried = list(view.jobs.values())
    while untried:
        newest, refills = untried[-1]["job"], False
        for job in untried:
            if tasks := view.room(job, offer, left):
                view.launch(job, tasks, [offer["id"]])
                left = add(left, job["resources"]["amounts"], -tasks)
                refills |= job["backlog"]
        if not refills:
            return
        # A backlog has made up for the tasks just launched, and the new ones may fit here too.
        send("refresh")
        view.read_news()
        untried = [job for job in view.jobs.values() if job["job"] > newest]


def main() -> None:
    view = View()
    for _ in view.turns():
        least = least_need(view) if view.offers else {}
        for offer in list(view.offers.values()):
            if view.jobs and all(offer["amounts"].get(name, 0) >= need for name, need in least.items()):
                fill(view, offer)
                least = least_need(view)
        view.decline_all()


if __name__ == "__main__":
    main()
