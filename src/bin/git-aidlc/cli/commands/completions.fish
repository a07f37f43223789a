
# Not every fish hands `git aidlc` over to the completions above.
function __fish_git_aidlc_from_git
    set -l words (commandline -opc)
    set -e words[1..(contains -i aidlc $words)]
    complete -C "git-aidlc $words "(commandline -ct)
end
complete -c git -f -n '__fish_seen_subcommand_from aidlc' -a '(__fish_git_aidlc_from_git)'
