// Package platform says what new code may count on in the place where a function runs.
//
// It works from lists of what is known to be safe. A system, a processor or an attribute that is
// on no list gets less: no heap, no threads, no vectors of floating-point numbers, or no new code.
package platform

import (
	"cmp"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/ir"
)

// An Arch is a family of processors.
type Arch int

// The families that are told apart.
const (
	OtherArch Arch = iota
	X86
	AMD64
	AArch64
)

// A Platform is the surroundings of one function.
type Platform struct {
	Arch Arch
	// Obstacle says why no code can be moved out of the function; it is empty if some can.
	Obstacle string
	// Confinement says why new code may not call the C library; it is empty if it may.
	Confinement string
	// Errno names the function by which the C library finds errno.
	Errno string
	// ExactVectors says that vector instructions round as scalar ones do, denormals included.
	ExactVectors bool
	// Inherited are the attributes that a function needs in order to be compiled like this one.
	Inherited ir.Attrs
}

// Of returns the platform of f.
func Of(m *ir.Module, f *ir.Func) Platform {
	arch, system, _ := strings.Cut(m.Triple, "-")
	p := Platform{Arch: archOf(arch), Errno: errnoOf(system)}
	// IR without a triple is compiled for the machine at hand, which runs Linux.
	if m.Triple == "" {
		p.Errno = errnoOf("linux")
	}
	p.ExactVectors = p.Arch != OtherArch || listed("loongarch64 powerpc64le riscv* s390x wasm*", arch) || m.Triple == ""
	if p.Errno == "" {
		p.Confinement = "the C library of " + m.Triple + " is not known"
	}
	for _, word := range f.Prefix {
		if isConvention(word) && !listed(ordinaryConventions, word) {
			p.Obstacle = "the function has the calling convention " + word
		}
	}
	for _, attr := range m.Expand(f.Attrs) {
		p.note(attr)
	}
	return p
}

func (p *Platform) note(attr string) {
	role, why := roleOf(attr), "the function has the attribute "+nameOf(attr)
	// Attributes in quotes are options of a back end. Those without are part of the language, and can mean anything.
	if role == unknown && strings.HasPrefix(attr, `"`) {
		role = confines
	}
	switch role {
	case unknown, forbids:
		p.Obstacle = cmp.Or(p.Obstacle, why)
	case confines:
		p.Confinement, p.Inherited = cmp.Or(p.Confinement, why), append(p.Inherited, attr)
	case compiles:
		p.Inherited = append(p.Inherited, attr)
	case describes:
	}
}

// Hosted reports whether new code may allocate memory and ask what processor it runs on.
func (p Platform) Hosted() bool { return p.Confinement == "" }

// Threads reports whether new code may start threads, which takes a way to pass the rounding mode on.
func (p Platform) Threads() bool { return p.Hosted() && (p.Arch == AMD64 || p.Arch == AArch64) }

func archOf(name string) Arch {
	switch name {
	case "x86_64", "x86_64h", "amd64":
		return AMD64
	case "i386", "i486", "i586", "i686":
		return X86
	case "aarch64", "aarch64_be", "arm64", "arm64e":
		return AArch64
	}
	return OtherArch
}

// errnoOf takes the part of a triple that follows the processor.
func errnoOf(system string) string {
	parts := strings.Split(system, "-")
	for _, known := range []struct{ systems, function string }{
		{"android* cygnus cygwin netbsd* openbsd*", "__errno"},
		{"emscripten fuchsia linux", "__errno_location"},
		{"darwin* freebsd* ios* macos* tvos* watchos*", "__error"},
		{"illumos solaris*", "___errno"},
		{"mingw32 windows", "_errno"},
	} {
		if slices.ContainsFunc(parts, func(part string) bool { return listed(known.systems, part) }) {
			return known.function
		}
	}
	return ""
}
