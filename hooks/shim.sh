#!/bin/sh
# Written by `git aidlc init`, removed by `git aidlc uninstall`.
@FIRST@
# The full path comes first, because a GUI client may start git with a bare PATH.
aidlc=@BINARY@
[ -x "$aidlc" ] || aidlc=git-aidlc
if ! command -v "$aidlc" >/dev/null; then
    echo "The @HOOK@ hook needs git-aidlc, which is neither on PATH nor at" @BINARY@ >&2
    echo "Install it again and run \`git aidlc init\`." >&2
    exit 2
fi
exec "$aidlc" hook @HOOK@ "$@"
