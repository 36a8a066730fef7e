# Completion for bash. In zsh: autoload -U bashcompinit && bashcompinit, then source this file.
# shellcheck shell=bash

_scree_offer() {
    local match
    while IFS= read -r match; do COMPREPLY+=("$match"); done < <(compgen "$@" -- "${COMP_WORDS[COMP_CWORD]}")
}

_scree() {
    local command=${COMP_WORDS[1]} first=2 options=''
    [[ $command == plugin ]] && ((COMP_CWORD > 2)) && command="plugin ${COMP_WORDS[2]}" first=3
    COMPREPLY=()
    case $command in
    run) options='--out --overwrite --resume --threads --quiet --profile --device --alone --set' ;;
    compare) options='--out --only --alone --overwrite --threads --quiet --set' ;;
    trim) options='--out --from --to --every --quiet' ;;
    merge) options='--out --in-turn --quiet' ;;
    check) options='--preview --device --set' ;;
    analyse) options='--add --overwrite --threads --quiet' ;;
    'plugin test') options='--set' ;;
    plugins) options='--markdown --schema' ;;
    'plugin curve') options='--path --beside --out --overwrite --quiet --set' ;;
    esac

    case ${COMP_WORDS[COMP_CWORD - 1]} in
    --out | --plugin-dir) _scree_offer -d && return ;;
    --set | --threads | --only | --beside | --add | --from | --to | --every) return ;;
    --device) _scree_offer -W 'cpu gpu' && return ;;
    --preview) _scree_offer -f && return ;;
    esac
    if ((COMP_CWORD == 1)); then
        _scree_offer -W 'run check analyse compare trim merge devices plugins plugin --help --version'
    elif [[ ${COMP_WORDS[COMP_CWORD]} == -* ]]; then
        _scree_offer -W "$options --plugin-dir --help"
    elif [[ $command == plugin ]]; then
        _scree_offer -W 'new curve test'
    elif [[ $command == 'plugin new' ]]; then
        ((COMP_CWORD > first)) || _scree_offer -W 'law detector solver bond shape boundary integrator output source field'
    elif [[ $command == plugins ]]; then
        _scree_offer -W "$("${COMP_WORDS[0]}" plugins 2>/dev/null | awk '/^ / {print $1}')"
    elif [[ $command == analyse ]]; then
        _scree_offer -d
    elif [[ $command == trim || $command == merge ]]; then
        _scree_offer -o plusdirs -f -X '!*.vtkhdf'
    elif [[ $command == 'plugin test' ]]; then
        _scree_offer -o plusdirs -f -X '!*.so'
    else
        _scree_offer -o plusdirs -f -X '!*.y*ml'
    fi
}

complete -o filenames -F _scree scree
