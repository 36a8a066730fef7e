#!/bin/sh
# Runs a compiler's command. Then runs it again with the very same flags, to leave the text for a device in OBJECT.i.
"$@" || exit
previous=
for word in "$@"; do
    shift
    case $previous in -o | -MF) word=$word.i ;; esac
    set -- "$@" "$word"
    previous=$word
done
exec "$@" -w -E -DSCREE_DEVICE
