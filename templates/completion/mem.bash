# Sets $offered to what can follow a place on the command line, and fails for an unknown place.
_mem_offer() {
  case $1 in
{{cases}}
    *) return 1 ;;
  esac
}

_mem() {
  local current=${COMP_WORDS[COMP_CWORD]} at=mem option= word offered=
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    # Bash splits --type=fix into three words.
    if [[ $option && $word == = ]]; then continue
    elif [[ $option ]]; then option=
    elif ! _mem_offer "$at $word"; then continue
    elif [[ $word == -* ]]; then option=$word
    else at="$at $word"
    fi
  done
  [[ $current == = ]] && current=
  [[ ! $option && $current == -* ]] && option=-
  _mem_offer "$at${option:+ $option}"
  COMPREPLY=($(compgen -W "$offered" -- "$current"))
}

complete -o default -F _mem mem
