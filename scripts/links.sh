#!/bin/sh
# Makes the links that serve tools which want a compiler in one word, beside polly-go.
#
#	links.sh DIRECTORY
set -eu
for command in cc c++ fc launch rustc; do
	ln -sf polly-go "$1/polly-go-$command"
done
