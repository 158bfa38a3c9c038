#!/usr/bin/env -S python3 -B
"""Fills each offer in turn with the oldest tasks that fit, and declines the rest, as the built-in model does."""

from protocol import Json, View, add, send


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
        for offer in list(view.offers.values()):
            if not view.jobs:
                break
            fill(view, offer)
        view.decline_all()


if __name__ == "__main__":
    main()
