#!/bin/sh
# Builds examples/matmul.c with and without polly-go, runs both and compares the results.
#
#	demo.sh POLLY_GO DIRECTORY
set -eu
polly_go=$1
out=$2
source=examples/matmul.c
flags="-O3 -march=native"

mkdir -p "$out"
# shellcheck disable=SC2086 # a list of words
{
	"$polly_go" cc $flags -fpolly-go-disable "$source" -o "$out/plain"
	"$polly_go" cc $flags -fpolly-go-strict "$source" -o "$out/optimized"
}

printf 'clang %s:  ' "$flags"
"$out/plain" "$out/plain.bin"
printf 'the same with polly-go:   '
"$out/optimized" "$out/optimized.bin"
cmp "$out/plain.bin" "$out/optimized.bin"
echo "same bits"
