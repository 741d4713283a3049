#!/bin/sh
# Packs a built polly-go into a tarball and a Debian package.
#
#	dist.sh PROGRAM VERSION DIRECTORY [ISL]
#
# ISL is the prefix of an isl to pack with it, with its LICENSE.
set -eu
program=$1
version=$2
out=$3
isl=${4-}
root=$(cd "$(dirname "$0")/.." && pwd)
arch=$(dpkg --print-architecture)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
umask 022

# notices prints the licences of all that is compiled into the program.
notices() {
	echo "polly-go contains the following software. It also loads the system's GMP (LGPL-3.0-or-later or"
	echo "GPL-2.0-or-later), and the system's isl (MIT) unless that is listed here."
	[ -z "$isl" ] || echo "That isl contains IMath, copyright Michael J. Fromberger, under the same licence."
	{
		[ -z "$isl" ] || echo "isl $isl"
		echo "Go $(go env GOROOT)"
		go -C "$root" list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}' ./cmd/polly-go
	} | sort -u | while read -r name dir; do
		printf '\n======== %s\n\n' "$name"
		find -L "$dir" -maxdepth 1 -type f \( -name 'LICEN[CS]E*' -o -name 'COPYING*' -o -name 'NOTICE*' \) |
			sort | xargs -d '\n' cat
	done
}

name=polly-go-$version-linux-$arch
prefix=$work/$name
docs=$prefix/share/doc/polly-go
install -D "$program" "$prefix/bin/polly-go"
[ -z "$isl" ] || install -D -m 644 -t "$prefix/lib/polly-go" "$isl/lib/libisl.so.23"
"$root/scripts/links.sh" "$prefix/bin"
install -D -m 644 -t "$prefix/share/cmake/PollyGo" "$root/packaging/PollyGoConfig.cmake"
install -D -m 644 -t "$docs/docs" "$root"/docs/*.md
install -m 644 "$root/README.md" "$docs"
install -m 644 "$root/LICENSE" "$docs/copyright"
install -D -m 644 -t "$prefix/share/polly-go/proto/pollygo/v1" "$root"/proto/pollygo/v1/*.proto
(cd "$root/plugins/python" && find pyproject.toml pollygo -type f ! -path '*/__pycache__/*' \
	-exec install -D -m 644 {} "$prefix/share/polly-go/python/{}" \;)
generate() { "$program" generate "$1" | install -D -m 644 /dev/stdin "$prefix/share/$2"; }
generate man man/man1/polly-go.1
gzip -9n "$prefix/share/man/man1/polly-go.1"
generate bash bash-completion/completions/polly-go
generate zsh zsh/vendor-completions/_polly-go
generate fish fish/vendor_completions.d/polly-go.fish
notices >"$docs/THIRD-PARTY-NOTICES"

mkdir -p "$out"
tar -C "$work" --sort=name --owner=0 --group=0 -czf "$out/$name.tar.gz" "$name"

# dpkg-shlibdeps names the packages of the libraries that the program loads. It wants a source tree.
mkdir -p "$work/debian" "$work/deb/DEBIAN"
touch "$work/debian/control"
depends=$(cd "$work" && dpkg-shlibdeps --ignore-missing-info -O "$prefix/bin/polly-go")
mv "$prefix" "$work/deb/usr"
cat >"$work/deb/DEBIAN/control" <<EOF
Package: polly-go
Version: $version
Architecture: $arch
Maintainer: ${DEB_MAINTAINER:-The polly-go project}
Installed-Size: $(du -sk "$work/deb/usr" | cut -f1)
Depends: ${depends#shlibs:Depends=}
Recommends: clang (>= 1:14), llvm (>= 1:14), libomp-dev
Suggests: ccache, lld, python3-grpcio, python3-protobuf
Section: devel
Priority: optional
Description: polyhedral loop optimizer for LLVM IR
 polly-go reorders, tiles and vectorizes loop nests without changing their
 results. It reads LLVM IR, or stands in for clang, flang or rustc in a build.
EOF
dpkg-deb --root-owner-group -Zgzip --build "$work/deb" "$out/polly-go_${version}_$arch.deb" >/dev/null
ls "$out"
