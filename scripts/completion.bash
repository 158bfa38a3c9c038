#!/usr/bin/env bash
# Bash completion for offersim. Commands, options and examples come from the program itself.

_offersim() {
    local program=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} words=

    if [ "$COMP_CWORD" -eq 1 ]; then
        words=$("$program" --help | awk '/^  [a-z]/ { print $1 }')
    elif [[ $word == -* ]]; then
        words=$("$program" "$command" --help 2>/dev/null | grep -oE '^ +(-., )?--[a-z-]+' | grep -oE -- '--[a-z-]+')
    elif [ "$previous" = --format ]; then
        words="text jsonl script"
        [ "$command" != plot ] || words="svg png pdf"
    elif [ "$previous" = examples ]; then
        words=$("$program" examples | cut -d' ' -f1)
    elif [ "$previous" = import ]; then
        words="swf mesos csv"
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _offersim offersim
