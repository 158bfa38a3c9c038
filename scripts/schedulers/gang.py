#!/usr/bin/env -S python3 -B
"""Starts all of a job's tasks together or none: it keeps every offer until its oldest job fits whole."""

from protocol import Amounts, Json, View, add

Plan = list[tuple[int, list[int]]]  # so many tasks on these offers


def pools(view: View) -> list[list[Json]]:
    """Offers of one agent and role can be used as one."""
    by_place: dict[tuple[str, str], list[Json]] = {}
    for offer in view.offers.values():
        by_place.setdefault((offer["agent"], offer["role"]), []).append(offer)
    return list(by_place.values())


def plan(view: View, job: Json) -> Plan:
    """Where all the job's waiting tasks would go. Empty if they do not all fit."""
    places: Plan = []
    missing = job["waiting"]
    for pool in pools(view):
        total: Amounts = {}
        for offer in pool:
            total = add(total, offer["amounts"])
        if tasks := min(missing, view.room(job, pool[0], total)):
            places.append((tasks, [offer["id"] for offer in pool]))
            missing -= tasks
    return [] if missing else places


def main() -> None:
    view = View()
    for _ in view.turns():
        for job in list(view.jobs.values()):
            places = plan(view, job)
            if not places:
                break
            for tasks, offers in places:
                view.launch(job, tasks, offers)
        if not view.jobs:
            view.decline_all()


if __name__ == "__main__":
    main()
