function __purlin_complete
    set -l words (commandline -opc | string replace -r '^~/' "$HOME/")
    set -l word (commandline -ct | string unescape)
    set -l found ($words[1] __complete $words[2..] "$word" 2>/dev/null)
    if set -q found[1]
        printf '%s\n' $found
    else
        set -l flag (string match -r -- '^-[^=]*=' "$word")
        set -l path (string replace -r -- '^-[^=]*=' '' "$word")
        printf '%s\n' "$flag"(__fish_complete_path "$path")
    end
end
complete -c purlin -f -a '(__purlin_complete)'
