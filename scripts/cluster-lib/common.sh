# shellcheck shell=bash
# What scripts/cluster and scripts/setup-docker share.

# Where it exists, this image stands in for the Dockerfile's public base.
readonly LOCAL_BASE_IMAGE=mrjoin-base

say() { echo "$*" >&2; }

fail() {
  say "${0##*/}: $*"
  exit 1
}

has_command() { command -v "$1" >/dev/null; }

has_compose_plugin() { docker compose version >/dev/null 2>&1; }

engine_answers() { docker version >/dev/null 2>&1; }

has_image() { docker image inspect "$1" >/dev/null 2>&1; }

has_local_base() { has_image "$LOCAL_BASE_IMAGE"; }

# An image is labelled with a checksum of what it was made from, which tells when it is stale.
image_sources() {
  docker image inspect --format '{{index .Config.Labels "mrjoin.sources"}}' "$1" 2>/dev/null || true
}

checksum() { cksum | tr ' ' -; }
