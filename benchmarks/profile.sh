#!/usr/bin/env bash
# Rewrites cmd/bench/default.pgo, the profile by which Go decides what to inline.
# Every collector gets the same time on every workload, so that the profile favours
# none, and at sizes that the benchmark against HotSpot does not use.
set -euo pipefail
cd "$(dirname "$0")/.."
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

go build -trimpath -pgo=off -o "$folder/bench" ./cmd/bench
root=$PWD
cd "$folder" # so that the profile names no path
for collector in g1 zgc zgc-gen cms parallel serial semispace marksweep markcompact refcount; do
  for job in trees:17 ring:30000 lru:120000 graph:250000 fragment:12000 exchange:150000; do
    ./bench run --collector $collector --workload "${job%:*}" --size "${job#*:}" --heap 192m --duration 1s \
      --cpu-profile "$collector-${job%:*}.prof" > /dev/null
  done
done
go tool pprof -proto ./*.prof > merged
mv merged "$root/cmd/bench/default.pgo"
