# shellcheck shell=bash
_purlin() {
  # Bash replaces only $2, the part of the word that follows a quote, a colon or an equals sign.
  local line=${COMP_LINE:0:COMP_POINT} words kept
  line=${line%"$2"}
  # xargs splits and unquotes without running anything. The dot keeps the last word when it is empty.
  mapfile -t words < <(xargs printf '%s\n' <<<"${line%[\"\']}." 2>/dev/null)
  ((${#words[@]} > 1)) || return 0
  words=("${words[@]/#\~\//"$HOME/"}")
  kept=${words[-1]%.}
  words[-1]=$kept$2
  mapfile -t COMPREPLY < <("${words[0]}" __complete "${words[@]:1}" 2>/dev/null)
  COMPREPLY=("${COMPREPLY[@]#"$kept"}")
}
complete -o default -F _purlin purlin
