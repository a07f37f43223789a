# The project's own hook runs first, so that git-aidlc judges what it leaves.
theirs=@PATH@
if @WHEN@; then
    @RUN@ "$@" || exit
fi
