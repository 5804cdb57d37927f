#compdef purlin
_purlin() {
  local -a typed found
  typed=("${(@Q)words[1,CURRENT-1]}")
  typed=("${(@)typed/#\~\//$HOME/}")
  found=(${(f)"$("$typed[1]" __complete "${(@)typed[2,-1]}" "$PREFIX" 2>/dev/null)"})
  if (( $#found )); then
    compadd -a found
  else
    compset -P 1 '-*='
    _files
  fi
}
if [[ $funcstack[1] == _purlin ]]; then _purlin "$@"; else compdef _purlin purlin; fi
