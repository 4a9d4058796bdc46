# shellcheck shell=bash
# Completion for the three programs. Commands and flags come from --help, so they cannot go stale.

# Offers the words in $1 for the part of $2 after its last comma.
_emberline_offer() {
  local head=${2%"${2##*,}"}
  mapfile -t COMPREPLY < <(compgen -P "$head" -W "$1" -- "${2##*,}")
}

_emberline_flags() {
  "$@" --help 2>/dev/null | grep -oE -- '^ +(-., )?--[a-z-]+' | grep -oE -- '--[a-z-]+'
}

_emberline() {
  COMPREPLY=()
  if [[ $2 == -* ]]; then
    _emberline_offer "$(_emberline_flags "$1")" "$2"
  fi
}

_emberline_cli() {
  local command=${COMP_WORDS[1]} word=$2 flag=$3 words=
  local keys='kind name short_name device stream thread run opId opName opType nodeName nodeType cpuTime memoryUsed'
  keys+=' stem operator shape dtype module module_type source range phase step category thread_id track process rank'
  keys+=' host file grid block registers static_smem dynamic_smem bytes throughput src_memory dst_memory context'
  keys+=' correlation start_ns duration_ns'
  local figures='share total_ns self_ns calls mean_ns min_ns median_ns p95_ns max_ns cpu_ns bound samples self_samples memory_share gpu_ns'

  # Bash splits --flag=value into three words.
  if [[ $flag == = ]]; then
    flag=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  word=${word#=}
  case $flag in
    --format) words="table csv json markdown$([[ $command == gate ]] && echo ' junit')" ;;
    --kind) words='kernel memcpy memset api range op wait paging overview mark os sample' ;;
    --group-by | --where) words=$keys ;;
    --sort-by | --columns)
      case $command in
        summary) words="$keys $figures" ;;
        events) words="$keys gpu_ns" ;;
      esac
      ;;
    --what-if) words='gpu=0.5 host=0.5' ;;
    --list) words='stutters frames counters' ;;
    --view) words='timeline flame frames' ;;
    -u | --normalized-time-unit) words='s ms us ns col auto' ;;
    --demangling | --aggregate-mode) words='on off' ;;
    --openacc-summary-mode) words='exclusive inclusive' ;;
    *)
      if ((COMP_CWORD == 1)); then
        words="--help --version $("$1" --help 2>/dev/null | grep -oE '^  [a-z]+')"
      elif [[ $word == -* ]]; then
        words=$(_emberline_flags "$1" "$command")
      fi
      ;;
  esac
  _emberline_offer "$words" "$word"
}

complete -o default -F _emberline emberline emberline-dask
complete -o default -F _emberline_cli emberline-cli
