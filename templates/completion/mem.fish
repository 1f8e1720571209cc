# Prints what can follow a place on the command line, and fails for an unknown place.
function __mem_offer
    switch $argv[1]
{{cases}}
        case '*'
            return 1
    end
end

function __mem_complete
    set -l current (commandline -ct)
    set -l at mem
    set -l option
    for word in (commandline -opc)[2..-1]
        if set -q option[1]
            set option
        else if not __mem_offer "$at $word" >/dev/null
            continue
        else if string match -q -- '-*' $word
            set option $word
        else
            set at "$at $word"
        end
    end
    if not set -q option[1]; and string match -q -- '-*' "$current"
        set option -
    end
    set -l offered (__mem_offer (string join -- ' ' $at $option))
    if set -q offered[1]
        printf '%s\n' $offered
    else
        __fish_complete_path "$current"
    end
end

complete -c mem -f -a '(__mem_complete)'
