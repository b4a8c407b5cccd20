#compdef warpscope
# Completion for zsh. The program itself says what may come next.
_warpscope() {
    local -a found=(${(f)"$($words[1] --complete "${(@)words[2,CURRENT]}")"})
    compadd -S '' -- ${(M)found:#*=}
    compadd -- ${found:#*=}
    ((CURRENT == 2)) || _files
}
if [[ $funcstack[1] == _warpscope ]]; then _warpscope "$@"; else compdef _warpscope warpscope; fi
