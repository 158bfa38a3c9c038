#!/usr/bin/env python3
"""Usage: scripted_scheduler.py CUE=>LINE|LINE...
Says the lines of each argument in order, in the first turn whose news holds its cue. It copies the news to ./news."""

import sys

steps = [argument.split("=>") for argument in sys.argv[1:]]
heard = ""
with open("news", "w", buffering=1) as news:
    for line in sys.stdin:
        news.write(line)
        heard += line
        if '"type":"decide"' in line:
            lines = steps.pop(0)[1].split("|") if steps and steps[0][0] in heard else []
            if not any('"done"' in said for said in lines):
                lines.append('{"type":"done"}')
            print("\n".join(lines), flush=True)
            heard = ""
