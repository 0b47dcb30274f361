// The part of the launcher that reaches the guard. It is sh, since starting Node would cost three times the whole call.

/** Each call takes one pair of pipes. When all are taken, it waits for its turn. */
export const PAIR_NUMBERS = Array.from({ length: 12 }, (_, number) => number);

/** Without these, the first walk of a large project, and the calls after it, leave the guard 30 MB larger. */
const SMALL_FOOTPRINT = '--max-semi-space-size=1 --v8-pool-size=1 --heap-growing-percent=20';
/** Otherwise V8 compiles each pattern twice, which adds 15 ms to the first prompt. */
const QUICK_START = '--no-regexp-tier-up';
/** @public The benchmark of masking runs with these too. */
export const GUARD_OPTIONS = `${SMALL_FOOTPRINT} ${QUICK_START}`;

/** What the guard sends a hook's client: a first line that needs no program to read, then any answer, on a line. */
export const HOOK_REPLIES = {
  nothing: 'nothing\n',
  failure: 'failure\n',
  // JSON holds no raw tab, so the one at the end shows that the answer is whole.
  answer: (json: string): string => `answer\n${json}\t\n`,
};

/**
 * Defines `serein_hook AGENT [--held]`, which fails where the caller has to block. It expects `serein_node` and
 * `serein_runtime`. The guard belongs to the launcher's parent, which is the agent.
 */
export const SH_CLIENT = String.raw`# Containers that share a home can give their agents one process id, but never one mount's id.
serein_mount=
[ ! -r /proc/self/mountinfo ] || read -r serein_mount serein_rest </proc/self/mountinfo
serein_agent=$PPID.$serein_mount
serein_guard=$HOME/.serein/run/$serein_agent
serein_path=/usr/bin:/bin:$PATH
serein_no_guard=3 serein_guard_died=4
# These could otherwise come from the agent's environment.
unset payload answer kind

# Takes a free pair of pipes, as descriptors 4 (to the guard) and 5 (from it). Only for a subshell, which it may end.
# "command exec" would spare the subshell, but it crashes macOS's bash 3.2 inside a function.
serein_connect() {
  trap '' PIPE
  set -C
  waits=0
  while cd "$serein_guard" && [ $waits -lt 100 ]; do
    for pair in ${PAIR_NUMBERS.join(' ')}; do
      true >$pair.taken || continue
      [ -p $pair.in ] && [ -p $pair.out ] || exit $serein_no_guard
      # With the other end held for a moment, opening never blocks. A dead guard then shows as a failed write.
      exec 3<>$pair.in 4>$pair.in 3<&-
      exec 3<>$pair.out 5<$pair.out 3<&-
      echo "open $$" >&4 || exit $serein_no_guard
      return
    done
    # Every pair is taken, unless none can be made here.
    [ -e $pair.taken ] || break
    waits=$((waits + 1))
    PATH=$serein_path sleep 0.05
  done
  exit $serein_no_guard
}

serein_ask() (
  serein_connect
  printf 'hook %s %s\n' "$1" "$payload" >&4 && read -r kind <&5 || exit $serein_guard_died
  if [ "$kind" = answer ]; then
    answer=$(PATH=$serein_path head -n 1 <&5)
    case $answer in *'${'\t'}') ;; *) exit $serein_guard_died ;; esac
  fi
  echo done >&4
  printf %s "${'$'}{answer-}"
  [ "$kind" != failure ]
)

# Joins standard input and output to the guard, for a plugin that stays connected.
serein_hold() (
  serein_connect
  echo ready
  exec 6<&0
  PATH=$serein_path
  cat <&5 &
  replies=$!
  # Claude Code waits half a second at its exit for a child that outlives its input.
  { cat; kill $replies; } <&6 >&4 5<&- &
  wait $replies
  exit 0
)

# The guard gets a session of its own, and holds neither the agent's folder nor its pipes.
# It closes descriptor 3 when it is ready.
serein_start() {
  [ -w "$HOME/.serein" ] || return 1
  : "$(
    folder=$PWD
    cd / && export PWD="$folder" && exec 3>&1 </dev/null >/dev/null
    setsid=$(PATH=$serein_path command -v setsid) || set -m
    ${'$'}{setsid:+"$setsid"} "$serein_node" ${GUARD_OPTIONS} -- "$serein_runtime/hook.cjs" "$1" --serve "$serein_agent" &
  )"
}

serein_alone() { "$serein_node" -- "$serein_runtime/hook.cjs" "$@"; }

serein_hook() {
  if [ "${'$'}{2-}" = --held ]; then
    serein_hold || { serein_start "$1" && serein_hold; } || serein_alone "$@"
    return
  fi
  # Serein's own checks leave no guard behind. Line ends are only white space in JSON.
  if [ -n "${'$'}{SEREIN_SELF_TEST-}" ] || ! payload=$(PATH=$serein_path LC_ALL=C tr -d '\r\n'); then
    serein_alone "$1"
    return
  fi
  serein_ask "$1"
  first=$?
  [ $first -gt 1 ] || return $first
  serein_start "$1" && serein_ask "$1"
  second=$?
  # A call that has ended two guards would end a third, and only the agent's timeout would be left.
  [ "$first$second" != "$serein_guard_died$serein_guard_died" ] || return 1
  [ $second = 0 ] || printf %s "$payload" | serein_alone "$1"
}`;
