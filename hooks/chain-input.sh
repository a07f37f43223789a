# The project's own hook runs first. Both read the list of refs, so it is kept; the dot saves its last newline.
theirs=@PATH@
if @WHEN@; then
    refs=$(cat; echo .)
    printf %s "${refs%.}" | @RUN@ "$@" || exit
    exec <<REFS
${refs%.}
REFS
fi
