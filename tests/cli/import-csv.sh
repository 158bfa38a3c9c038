#!/usr/bin/env bash
# import csv, on tables made up for this test.
# shellcheck source=../support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

cat >jobs.csv <<'EOF'
User,Queue,Submit Time,Duration (min),CPUs,Memory_GB
ann,prod,2024-03-14 10:00:00,1.5,2,4
null,dev team,2024-03-14 10:01:00,2,12,0.5
bob,prod,2024-03-14 10:02:00,,1,1
