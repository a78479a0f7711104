"""Usage: generate.py man|bash|zsh|fish DOCUMENTS ZONECAST

Prints the man page or a shell's completion, made from what ZONECAST prints for --help.
"""

import sys

import helptext
import man
import shells

kind, documents, zonecast = sys.argv[1:]
program = helptext.read(zonecast)
if kind == "man":
    text = man.page(program, documents)
else:
    text = {"bash": shells.bash, "zsh": shells.zsh, "fish": shells.fish}[kind](program)
sys.stdout.buffer.write(text.encode())
