aidlc=$(git rev-parse --git-common-dir)/aidlc/hooks/${0##*/}; [ -n "${AIDLC_CHAINED-}" ] || [ ! -x "$aidlc" ] || exec "$aidlc" "$@"; unset AIDLC_CHAINED # added by `git aidlc init`
