# shellcheck shell=bash disable=SC2154 # The caller sets root.
# Makes a base image without an image registry. It also holds all that the Dockerfile would
# download, as a build on an isolated engine has no network.

readonly DEBIAN_RELEASE=bookworm

public_base_is_available() {
  local image
  image=$(sed -n 's/^ARG BASE_IMAGE=//p' "$root/docker/Dockerfile")
  has_image "$image" || docker pull --quiet "$image" >/dev/null
}

local_base_is_current() {
  [[ $(image_sources "$LOCAL_BASE_IMAGE") == "$(local_base_sources)" ]]
}

local_base_sources() {
  cat "$root/docker/pom.xml" "$root/docker/image/install-packages" "${BASH_SOURCE[0]}" | checksum
}

make_local_base() (
  require_root 'make a base image'
  node -e 'process.exit(parseInt(process.versions.node) >= 20 ? 0 : 1)' ||
    fail 'Node 20 or later must be on PATH: it is copied into the image.'
  require_command debootstrap debootstrap
  require_command mvn maven

  say 'Making a base image, which takes a few minutes'
  work=$(mktemp -d /var/tmp/mrjoin-base.XXXXXX)
  trap '[[ $? -eq 0 ]] || tail -n 30 "$work/log" >&2; rm -rf --one-file-system "$work"' EXIT
  {
    add_debian "$work/system"
    add_node "$work/system"
    add_maven_cache "$work/system" "$work/jars"
  } >"$work/log" 2>&1
  tar --create --directory "$work/system" . |
    docker import --change "LABEL mrjoin.sources=$(local_base_sources)" - "$LOCAL_BASE_IMAGE" >/dev/null
)

add_debian() {
  local system=$1 mirror
  apt-get update -qq
  # shellcheck disable=SC2016 # These are apt's fields, not the shell's.
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  unshare --mount debootstrap --variant=minbase "$DEBIAN_RELEASE" "$system" "$mirror"
  cp "$root/docker/image/install-packages" "$system/tmp/"
  # Java's packages need /proc. In a mount namespace, it can't be left mounted.
  unshare --mount-proc="$system/proc" chroot "$system" /tmp/install-packages
  rm "$system/tmp/install-packages"
}

add_node() {
  local system=$1
  cp "$(node --print process.execPath)" "$system/usr/local/bin/node"
  chroot "$system" /usr/local/bin/node --version
}

add_maven_cache() {
  local cache=$1/root/.m2/repository jars=$2
  mvn --batch-mode --quiet --file "$root/docker/pom.xml" -Dmaven.repo.local="$cache" -DoutputDirectory="$jars"
  # These files tie a jar to the mirror that it came from, which the image does not know.
  find "$cache" -name _remote.repositories -delete
}
