#!/bin/sh
# Usage: github-verify.sh PATH/TO/git-aidlc
# Verifies a pull request in a bare clone of its own, so that none of the branch's files reach the disk.
set -eu

if [ -z "${AIDLC_HEAD:-}" ]; then
    echo "git-aidlc: a $GITHUB_EVENT_NAME event has no pull request to verify; take it out of the workflow's triggers" >&2
    exit 2
fi

clone=$(mktemp -d "$RUNNER_TEMP/aidlc.XXXXXX")
trap 'cd / && rm -rf "$clone"' EXIT

# In the environment, the token is neither on a command line nor in a file.
git_with_token() {
    GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="http.$GITHUB_SERVER_URL/.extraHeader" \
        GIT_CONFIG_VALUE_0="Authorization: basic $(printf 'x-access-token:%s' "$GITHUB_TOKEN" | base64 | tr -d '\r\n')" \
        git "$@"
}

git_with_token clone --quiet --bare --no-tags --config 'remote.origin.fetch=+refs/heads/*:refs/remotes/origin/*' \
    "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "$clone"
cd "$clone"
export GIT_DIR="$clone"

# A queue may squash or rebase, but reviews name the pull request's own commits.
queued=$(printf '%s\n' "${AIDLC_QUEUE_BRANCH:-}" | sed -n 's|.*/pr-\([0-9][0-9]*\)-[0-9a-f]*$|refs/pull/\1/head|p')
git_with_token fetch --quiet --no-tags origin "$AIDLC_HEAD" ${queued:+"$queued"}

"$1" verify --format github
