#compdef mem

# Sets $offered to what can follow a place on the command line, and fails for an unknown place.
_mem_offer() {
  case $1 in
{{cases}}
    *) return 1 ;;
  esac
}

_mem() {
  local at=mem option= word
  local -a offered
  for word in "${(@)words[2,CURRENT-1]}"; do
    if [[ -n $option ]]; then option=
    elif ! _mem_offer "$at $word"; then continue
    elif [[ $word == -* ]]; then option=$word
    else at="$at $word"
    fi
  done
  [[ -z $option && $PREFIX == -* ]] && option=-
  _mem_offer "$at${option:+ $option}"
  if (( $#offered )); then _describe mem offered; else _files; fi
}

# The file works both from $fpath and through eval.
if [[ $funcstack[1] == _mem ]]; then _mem "$@"; else compdef _mem mem; fi
