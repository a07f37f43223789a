#!/bin/sh
# Written by `git aidlc init`, removed by `git aidlc uninstall`.
theirs=@PATH@
[ ! -x "$theirs" ] || exec "$theirs" "$@"
