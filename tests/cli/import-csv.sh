#!/usr/bin/env bash
# import csv, on tables made up for this test.
# shellcheck source=../support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

cat >jobs.csv <<'EOF'
User,Queue,Submit Time,Duration (min),CPUs,Memory_GB
ann,prod,2024-03-14 10:00:00,1.5,2,4
null,dev team,2024-03-14 10:01:00,2,12,0.5
bob,prod,2024-03-14 10:02:00,,1,1
EOF
printf 'host,cores,ram\na,8,16GB\nb,8,16GB\n' >nodes.csv
offersim import csv jobs.csv --agents nodes.csv -o jobs.yaml 2>notes
has "it says what it skipped" "Skipped 1 with no run time; the first is on line 4." notes
simulate jobs.yaml
is "a job too large for a node is split, and keeps its total" '.cluster | [.tasks_finished, .used_seconds.cpus]' '[3,1620]'
is "names stay text" '[.frameworks[] | [.name] + .roles]' '[["ann","prod"],["null","dev_team"]]'

body() { offersim import csv - "$@" 2>notes | grep -v '^#'; }
clean=$(body <jobs.csv)
same "a BOM, a title, CRLF and empty rows" "$clean" "$({ printf '\357\273\277Jobs\n' && sed 's/$/\r\n,,,\r/' jobs.csv; } | body)"
same "semicolons and decimal commas" "$clean" "$(tr ',.' ';,' <jobs.csv | body)"
same "tabs, and the day first" "$clean" "$(tr , '\t' <jobs.csv | sed 's|2024-03-14|14/03/2024|' | body)"
same "a mapped column" "$clean" "$(sed '1s/Duration (min)/held/' jobs.csv | body --column duration=held:min)"
fails "an ambiguous date" 2 "<stdin>:2:10: '01/03/2024" import csv - < <(sed 's|2024-03-14|01/03/2024|' jobs.csv)
fails "an ambiguous number" 2 "<stdin>:2:3: '1,234' may have" import csv - <<<$'submit;duration\n0;1,234'
fails "a spreadsheet's days" 2 "<stdin>:2:1: these times may be" import csv - <<<$'submit,duration\n45365.5,10'
fails "a short row" 2 "<stdin>:5:3: this row has 2 cells" import csv - < <(cat jobs.csv - <<<"a,b")
fails "another format's option" 2 "not an option of 'import csv'" import csv jobs.csv --processors 3

cat >sacct.txt <<'EOF'
JobID|User|Account|Submit|Start|Elapsed|NNodes|AllocCPUS|ReqMem|AllocTRES
7|ann|lab|2024-03-01T10:00:00|2024-03-01T10:00:05|1-00:00:10|2|5|2Gn|cpu=5,gres/gpu=2,node=2
7.batch||lab|2024-03-01T10:00:05|2024-03-01T10:00:05|1-00:00:10|1|3||cpu=3,node=1
8|bob|lab|2024-03-01T10:00:00|None|00:00:00|1|1|1Gc|
EOF
offersim import csv sacct.txt -o sacct.yaml 2>notes
simulate sacct.yaml
is "sacct: a task for each node, and no steps" '.cluster | [.tasks_finished, .used_seconds.cpus, .used_seconds.gpus]' \
    '[2,432050,172820]'
has "memory for each node" 'cpus:3;mem:2048;gpus:1' sacct.yaml

printf '%s\n' user,submit,cpus,mem,duration ann,0,2,512,60 bob,10,,512,30 Total,10,2,1024,90 >totals.csv
offersim import csv totals.csv -o totals.yaml 2>notes
simulate totals.yaml
is "a row of totals is no job" '[.frameworks[].name]' '["ann","bob"]'
has "and is named as skipped" "Skipped 1 row of totals" notes
has "a row with no cpus is pointed out" "Assumed no cpus for 1 row" notes
printf '%s\n' submit,duration submit,duration >twice.csv
fails "a header and its repetition are no table" 2 "there are no rows" import csv twice.csv

# told ROW...: what the import says of that table, and the trace.
told() { printf '%s\n' "$@" | offersim import csv - 2>&1; }
has "a duration that is not end less start is pointed out" "Assumed the duration of 1 job for which end less start is another" \
    <(told submit,walltime,start,end 0,86400,10,110 0,101,10,110)
lacks "but not if it is off by a second" "end less start" <(told submit,walltime,start,end 0,101,10,110)
has "and can be left out" "duration: 100}" <(body --column duration= <<<$'submit,walltime,start,end\n0,86400,10,110')
has "CPU seconds are no cpus" 'resources: "cpus:1",' <(told 'submit,duration,CPU (s)' 0,10,400)
has "though CPU(s) are" 'resources: "cpus:400",' <(told 'submit,duration,CPU(s)' 0,10,400)
fails "dates with no marks" 2 "<stdin>:2:1: these times may be seconds, or dates as YYYYMMDD" import csv - <<<$'submit,duration\n20240301,5\n20240302,5'
has "are seconds if one is no date" "{at: 31," <(told submit,duration 20240301,5 20240332,5)
short=$'submit,duration\n24-03-01 10:00,5\n24-03-02 10:00,5'
fails "a short date may begin with its year" 2 "or --dates ymd" import csv - <<<"$short"
has "as an option can say" "{at: 86400," <(body --dates ymd <<<"$short")
has "or with its day" "{at: 31536000," <(body --dates dmy <<<"$short")
bytes=$'submit,duration,memory\n0,10,536870912'
fails "bytes are not taken for MB" 2 "<stdin>:2:6: '536870912' is very large for MB" import csv - <<<"$bytes"
has "and are read once they have their unit" 'mem:512"' <(body --column mem=memory:B <<<"$bytes")
has "a large size with a unit is read" 'mem:67108864"' <(told submit,duration,memory 0,10,64T)
has "a job with no memory is pointed out" "Assumed no memory for 1 row with no size given; the first is on line 4." \
    <(told submit,duration,mem 0,10,5 0,10,0 0,10,)
has "as is Slurm's 0, which is a whole node's" "Assumed no memory for 1 row" <(told 'JobID|Submit|Elapsed|ReqMem' '1|0|00:00:10|0n')
printf '%s\n' name,cpus,mem,model a,16,,N/A b,16,9000,T4 b,8,9000,T4 >odd-nodes.csv
offersim import csv jobs.csv --agents odd-nodes.csv -o odd.yaml 2>notes
has "so is a node with no memory" "Assumed no memory for 1 row with no size given; the first is on line 2." notes
has "and a name with two sizes" "Assumed further nodes for 1 with the name of an earlier one but another size; the first is on line 4." notes
has "N/A is no model" 'resources: "cpus:16"}' odd.yaml
has "12 am is midnight, and 12 pm noon" "{at: 43200," <(told submit,duration '2024-03-01 12:30 AM,5' '2024-03-01 12:30 PM,5' | grep -A1 '{at: 0,')
has "so that 1 am follows it" "{at: 1800," <(told submit,duration '2024-03-01 12:30 AM,5' '2024-03-01 1:00 AM,5')
