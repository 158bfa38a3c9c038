#!/usr/bin/env bash
# advise on random clusters. SEED is the first seed, and EFFORT multiplies their number.
# shellcheck source=../support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

first=${SEED:-1}
clusters=$((54 * ${EFFORT:-1}))
python3 "$root/tests/support/planted_causes.py" "$OFFERSIM" "$first" "$clusters" >planted 2>&1
[ $((100 * $(grep -c 'right$' planted))) -ge $((96 * clusters)) ]
report "victim, cause and first remedy are right for 96% of the planted causes" $? "$(grep -v 'right$' planted)"
same "healthy clusters get no advice" right "$(awk -F'\t' '$2 == "healthy" { print $3 }' planted | sort -u)"

# Prints each remedy for a random trace that `check` refuses.
refused() {
    local remedy sets
    python3 "$root/tests/support/random_trace.py" "$1" >trace.yaml
    offersim advise trace.yaml -o adv --force --json >advice || echo "advise failed"
    jq -c '.problems[].remedies[].set' advice | while read -r remedy; do
        mapfile -t sets < <(jq -r '"--set=" + .[]' <<<"$remedy")
        offersim check trace.yaml "${sets[@]}" >/dev/null 2>&1 || echo "$remedy"
    done
}
for seed in $(seq "$first" $((first + 10 * ${EFFORT:-1} - 1))); do
    nothing "no remedy is refused, with SEED=$seed" "$(refused "$seed" 2>&1)" advice
done
