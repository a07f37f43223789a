# With no editor to wait for, our commit-msg hook makes these checks too, which saves starting twice.
if [ "${GIT_EDITOR-}" = : ] && [ -x "${0%/*}/commit-msg" ]; then
    { read -r second_line && read -r second_line; } <"${0%/*}/commit-msg"
    case $second_line in "# Written by \`git aidlc init\`"*) exit 0 ;; esac
fi
