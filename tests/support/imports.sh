#!/usr/bin/env bash
# Sourced by the suites of the importers, after tap.sh. It copies their cases into the scratch folder.
# shellcheck disable=SC2154
cp "$root"/tests/cases/imports/* .

# import FORMAT ARGUMENT...: makes trace.yaml, and keeps what it says in the file notes.
import() { offersim import "$@" -o trace.yaml --force 2>notes || { sed 's/^/# /' notes && : >trace.yaml; }; }

# The last trace's jobs as "AT TASKS RESOURCES DURATION", and its agents as "COUNT RESOURCES", each on one line.
jobs() { sed -nE 's/^ +- \{at: ([^,]*), tasks: ([0-9]*), resources: "([^"]*)", duration: ([^,}]*).*/\1 \2 \3 \4/p' trace.yaml | paste -sd,; }
agents() { sed -nE 's/^ +- \{name: .*, count: ([0-9]*), resources: "([^"]*)".*/\1 \2/p' trace.yaml | paste -sd,; }

# gives NAME JOBS FORMAT ARGUMENT...
gives() {
    local name=$1 expected=$2
    shift 2
    import "$@"
    same "$name" "$expected" "$(jobs)"
}

lines() { printf '%s\n' "$@"; }
