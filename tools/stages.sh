# shellcheck shell=bash
# Runs the stages of a long job two at a time, and reports what each took.

# Makes the script end with a table of the stages that it ran, also if it fails.
start_timings() {
  timings=$(mktemp)
  trap 'print_timings; rm "$timings"' EXIT
}

print_timings() {
  say "Seconds by stage"
  awk -F '\t' 'BEGIN { printf "%6s %6s\n", "wall", "CPU" }
    { printf "%6d %6d  %s\n", $1, $2 + $3, $4; cpu += $2 + $3 }
    END { printf "%6d %6d  in all\n", wall, cpu }' wall=$SECONDS "$timings" >&2
}

# timed TITLE COMMAND...: its output comes in one piece, when it ends.
timed() {
  local log status TIMEFORMAT=$'%0R\t%0U\t%0S\t'$1
  say "$1"
  log=$(mktemp)
  trap 'cat "$log" >&2; rm "$log"; exit 143' TERM
  # Testing the status with || would let the stage go on past a failure.
  set +e
  { time stop_at_failure "${@:2}" &>"$log"; } 2>>"$timings"
  status=$?
  set -e
  trap - TERM
  cat "$log" >&2
  rm "$log"
  ((status == 0)) || fail "'$1' failed with status $status"
}

stop_at_failure() (
  set -e
  "$@"
)

# side_by_side FIRST SECOND: the second gives way to the first. A failure of either ends both.
side_by_side() (
  set -m # each gets a process group, by which all that it has started can be stopped
  trap 'jobs -p | xargs -r -n 1 pkill --pgroup || true' EXIT
  "$1" </dev/null &
  give_way "$2" </dev/null &
  wait -n
  wait -n
)

give_way() {
  local process=$BASHPID
  renice --priority $(($(nice) + 3)) "$process" >/dev/null
  "$@"
}
