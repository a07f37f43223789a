complete -r gitaidlc
complete -F _gitaidlc -o bashdefault -o default git-aidlc

# git's own completion calls this for `git aidlc`.
_git_aidlc() {
    local at=1
    while ((at < COMP_CWORD)) && [[ ${COMP_WORDS[at]} != aidlc ]]; do ((at++)); done
    local COMP_WORDS=(git-aidlc "${COMP_WORDS[@]:at+1}") COMP_CWORD=$((COMP_CWORD - at))
    _gitaidlc git-aidlc "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
    # git turns off the space after a completed word.
    compopt +o nospace 2>/dev/null
}
