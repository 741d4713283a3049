#!/bin/sh
# Installs the Debian or Ubuntu packages that are missing for a job.
#
#	setup.sh build   what polly-go needs to be built
#	setup.sh dist    the same, and what makes a Debian package
#	setup.sh run     what build installs, and a clang with its LLVM tools
#	setup.sh bench   the same, and what the benchmark compares against
#	setup.sh lint    what the linters need
#	setup.sh full    the newest LLVM on offer, and every optional tool that a test uses
set -eu

oldest_llvm=14
newest_llvm=22
newest_clang=23

as_root() {
	if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

updated=
update_index() {
	[ -n "$updated" ] || as_root apt-get -qq update
	updated=yes
}

# need installs those of its arguments that are not installed yet.
need() {
	missing=
	for package; do
		dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
			missing="$missing $package"
	done
	[ -n "$missing" ] || return 0
	echo "setup: installing$missing"
	update_index
	# shellcheck disable=SC2086 # a list of words
	as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends $missing >/dev/null
}

# newest prints the highest LLVM version for which the given command succeeds.
newest() {
	for version in $(seq $newest_llvm -1 $oldest_llvm); do
		if "$1" "$version" >/dev/null 2>&1; then
			echo "$version"
			return
		fi
	done
}
is_installed() { command -v "clang-$1"; }
is_offered() { apt-cache show "clang-$1" | grep -q '^Filename:'; }

# need_llvm completes the LLVM version $llvm, or the newest on offer if that is empty.
need_llvm() {
	if [ -z "$llvm" ]; then
		update_index
		llvm=$(newest is_offered)
	fi
	if [ -z "$llvm" ]; then
		echo "setup: this system offers no clang from $oldest_llvm to $newest_llvm" >&2
		exit 1
	fi
	need "clang-$llvm" "llvm-$llvm" "libomp-$llvm-dev"
}

# need_offered is need for packages that only some releases have.
need_offered() {
	offered=
	for package; do
		if apt-cache show "$package" >/dev/null 2>&1; then offered="$offered $package"; fi
	done
	# shellcheck disable=SC2086 # a list of words
	need $offered
}

# need_newest_clang takes from conda-forge the clang that Debian does not have yet.
need_newest_clang() {
	prefix=$(dirname "$0")/../build/tools/llvm-$newest_clang
	if is_installed $newest_clang >/dev/null || [ -x "$prefix/bin/clang-$newest_clang" ]; then
		return
	elif command -v micromamba >/dev/null; then
		echo "setup: installing clang-$newest_clang"
		micromamba create -q -y -p "$(realpath -m "$prefix")" --override-channels -c conda-forge "clang-$newest_clang" >/dev/null
	else
		echo "setup: some tests need clang-$newest_clang; install it, or micromamba" >&2
	fi
}

if ! command -v apt-get >/dev/null; then
	echo "setup: no apt-get here; make sure that isl, clang and the LLVM tools are installed (see README.md)"
	exit 0
fi

need gcc libc6-dev libisl-dev libgmp-dev
llvm=$(newest is_installed)
case ${1-} in
build) ;;
dist) need dpkg-dev ;;
run) need_llvm ;;
bench)
	need_llvm
	need libopenblas-dev
	;;
lint) need mypy flake8 shellcheck protobuf-compiler python3-grpcio python3-protobuf ;;
full)
	llvm=
	need_llvm
	need_offered "flang-$llvm" "lld-$llvm" "libclang-rt-$llvm-dev" "llvm-$llvm-tools"
	need g++ cmake ninja-build meson ccache distcc dpkg-dev csmith libcsmith-dev qemu-user gdb chromium \
		libopenblas-dev python3-grpcio python3-protobuf python3-yaml python3-pygments groff-base fish zsh
	need_offered gcc-aarch64-linux-gnu libc6-dev-arm64-cross
	for old in 14 19; do need_offered "clang-$old" "llvm-$old"; done
	need_newest_clang
	command -v cargo >/dev/null || need cargo
	;;
*)
	echo "usage: $0 build|dist|run|bench|lint|full" >&2
	exit 2
	;;
esac
