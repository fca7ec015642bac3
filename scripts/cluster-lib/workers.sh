# shellcheck shell=bash
# Adds workers to the one in docker/compose.yaml. Compose's own scaling cannot give each pair of daemons one address.

readonly ADDED_LABEL=mrjoin.added-worker

# Starts the workers from the second to this number, unless they are there.
add_workers() {
  local number
  for ((number = 2; number <= $1; number++)); do
    [[ $(state_of "datanode-$number") == absent ]] || continue
    copy_daemon datanode "$number" \
      --network mrjoin --hostname "worker-$number" --network-alias "worker-$number" --add-host any-address:0.0.0.0
    copy_daemon nodemanager "$number" --network "container:mrjoin-datanode-$number"
  done
}

# Starts a daemon with the user and the mounts that it has on the first worker, which is all that Kerberos changes.
copy_daemon() {
  local daemon=$1 number=$2
  docker run --detach --init --name "mrjoin-$daemon-$number" --label "$ADDED_LABEL" "${@:3}" \
    --user "$(docker inspect --format '{{.Config.User}}' "mrjoin-$daemon")" --volumes-from "mrjoin-$daemon" \
    --health-cmd "check-daemon $daemon" --health-interval 5s --health-timeout 10s --health-start-period 2m \
    "$IMAGE" start-daemon "$daemon" >/dev/null
}

# Prints names such as datanode-2, one on each line.
added_daemons() {
  docker ps --all --filter "label=$ADDED_LABEL" --format '{{.Names}}' | sed 's/^mrjoin-//' | sort -V
}

remove_added_workers() {
  local daemon
  for daemon in $(added_daemons); do docker rm --force "mrjoin-$daemon" >/dev/null; done
}
