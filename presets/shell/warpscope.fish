# Completion for fish. The program itself says what may come next.
function __warpscope_complete
    set -l words (commandline -opc)
    set -l word (commandline -ct)
    $words[1] --complete $words[2..] "$word"
end
complete -c warpscope -a '(__warpscope_complete)'
