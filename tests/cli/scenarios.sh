#!/usr/bin/env bash
# Small traces whose answers were worked out by hand from the rules.
# shellcheck source=../support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

simulate drf
is "DRF gives the paper's 3 and 2 tasks" '[f("a", "b").tasks_started]' '[3,2]'
same "both end with share and fair share 2/3" "a,0.666667,0.666667 b,0.666667,0.666667" "$(rows shares.csv '^60,' 2,4,6)"

simulate short-filter
is "a short filter is stretched to the interval" 'f("busy") | [.tasks_started, .wait.max]' '[4,50]'
is "so every filter is seen" .cluster.filters_unseen 0
simulate short-filter --policy wall-clock
is "on the wall clock it lapses between passes" 'f("busy") | [.tasks_started, .wait.max]' '[1,950]'
is "unseen" .cluster.filters_unseen 10

busy_starts() {
    local expected=$1
    shift
    simulate "$@"
    is "$*: busy starts $expected" 'f("busy").tasks_started' "$expected"
}
busy_starts 1 slow-allocator
is "a pass takes what it costs" .cluster.pass_length.max 6
busy_starts 4 slow-allocator --set frameworks.idle.count=1
busy_starts 1 slow-allocator --set frameworks.idle.count=1 --policy wall-clock --set frameworks.idle.refuse=0.5s
busy_starts 4 slow-allocator --policy allocation-time
busy_starts 1 idle-frameworks
holds "and starves for about 500 s" 'f("busy").starved_seconds' '. >= 495 and . <= 500'
has "which the terminal says" "busy starved for 498 s (83% of the run), while 75% of the cpus stood idle." stdout
busy_starts 4 idle-frameworks --set frameworks.idle.count=5
for policy in suppress long-filter backoff random-sorter; do
    busy_starts 4 idle-frameworks --policy $policy
done
busy_starts 1 idle-frameworks --policy no-filter

# The framework holds all that it is offered, so the cluster's series shows when that was.
offer_times() { awk -F, '$2 == "cpus" { if ($5 > 0 && !held) print last; held = $5 > 0; last = $1 + 0 }' out/cluster.csv | paste -sd' '; }
simulate operator-filter --set sample=250ms
same "a stale filter hides the reservation until 7 s" "0 1 2 7" "$(offer_times | sed 's/^0* */0 /')"
is "after three rescinds" '.cluster | [.offers, .rescinds]' '[4,3]'
simulate operator-filter --set sample=250ms --set master.rescind_filter=0s
same "with no filter it is offered at 3 s" "0 1 2 3" "$(offer_times | sed 's/^0* */0 /')"

simulate needless-rescind
is "an offer is rescinded for what is free anyway" .cluster.rescinds 1
simulate needless-rescind --set master.operator_rescind=when-needed
is "unless only when needed" '.cluster | [.rescinds, .operations_rejected]' '[0,0]'

simulate reserved-shares
is "a reservation counts against its role" '[f("a", "b").tasks_started]' '[8,8]'
simulate reserved-shares --set allocator.share_accounting=unreserved
is "or does not" '[f("a", "b").tasks_started]' '[12,4]'

simulate agent-shrinks
is "a shrunken agent offers the kinds that it has free" '[f("cache", "worker").wait.max, .cluster.tasks_lost]' '[0,24.5,0]'
same "and has an excess" "2,4,0,0,0,2" "$(rows cluster.csv '^8,cpus' 3-)"
simulate agent-shrinks --set allocator.overcommit=whole-agent
is "or offers nothing" '[f("cache", "worker").wait.max]' '[14.5,24.5]'

simulate idle-reservation
same "an idle reservation is neither used nor free" "0,3,5 1,2,5 0,0,8" "$(rows cluster.csv '^(5|15|35),cpus' 4,6,7)"
same "by role too" "db,0,0,3 db,1,0,2 db,0,0,0" "$(rows roles.csv '^(5|15|35),db,cpus' 2,4-)"
is "and its mean is exact" '.cluster.resources.cpus | [.used, .reserved_idle, .free]' '[0.25,1.85,5.9]'
