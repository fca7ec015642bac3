# shellcheck shell=bash
# Starts a Docker engine that leaves the machine's network alone.

readonly ENGINE_DATA=/var/lib/mrjoin-docker
readonly ENGINE_STATE=/run/mrjoin-docker
readonly ENGINE_LOCK=/run/mrjoin-docker.lock
readonly ENGINE_LOG=/var/log/mrjoin-docker.log

start_engine() {
  require_root 'start a Docker engine'
  [[ -z ${DOCKER_HOST:-} ]] || fail "No engine answers at DOCKER_HOST ($DOCKER_HOST). Start it, or unset the variable."
  require_command dockerd docker.io
  require_command ip iproute2
  require_command tini tini
  # Where a service manager runs, installing the package has started an engine.
  engine_answers && return

  say 'Starting a Docker engine'
  launch_engine
  local deadline=$((SECONDS + 90))
  until engine_answers; do
    ((SECONDS < deadline)) || fail "The engine did not start. $ENGINE_LOG ends:"$'\n'"$(tail -n 20 "$ENGINE_LOG")"
    sleep 0.5
  done
}

# The engine gets its own network, mounts and process ids, so all that it starts ends with it.
# It holds the lock for life, so whoever gets the lock may clear a dead engine's pid files and sockets.
# No name server is in reach; naming loopback makes a look-up fail at once instead of timing out.
launch_engine() {
  # shellcheck disable=SC2016 # The inner shell expands its own arguments.
  setsid --fork flock --nonblock "$ENGINE_LOCK" \
    unshare --net --pid --kill-child --mount-proc --propagation slave \
    tini -- sh -ec '
      cd /
      rm -rf "$2"
      mkdir -p "$2"
      ip link set lo up
      exec dockerd --data-root "$1" --exec-root "$2" --pidfile "$2/pid" --dns 127.0.0.1
    ' engine "$ENGINE_DATA" "$ENGINE_STATE" </dev/null >>"$ENGINE_LOG" 2>&1
}

engine_is_isolated() {
  [[ $(docker info --format '{{.DockerRootDir}}') == "$ENGINE_DATA" ]]
}
