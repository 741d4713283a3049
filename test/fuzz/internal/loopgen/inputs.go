package loopgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

const (
	maxBufferBytes = 1 << 21
	maxStackBytes  = 1 << 19
)

// A twist is what is unusual about an input.
type twist int

const (
	plain twist = iota
	// coarse and special are flavours of data, and have the runtime's numbers for them.
	coarse
	special
	// shared puts arrays into one buffer: overlapping, interleaved or adjacent.
	shared
	// short makes an array too small, if the program checks its subscripts.
	short
)

func (f *fitted) twists(r run) []twist {
	switch r.number {
	case 2, 3:
		return []twist{shared}
	case 4:
		return []twist{pick(r.random, coarse, special)}
	case 5:
		return []twist{short}
	case runsPerProgram - 1:
		return []twist{plain, pick(r.random, shared, shared, shared, coarse, special, short)}
	}
	return []twist{plain}
}

// A buffer is a run of memory between guard pages. It holds one array or several.
type buffer struct {
	contents int
	// low and high bound its bytes.
	low, high int
	written   bool
	arrays    []int
}

// A view is the runtime's description of an array.
type view struct {
	// at is the place of element 0 in the buffer, in bytes.
	buffer, at int
	extents    [maxRank]int
	odd        int
}

func (v view) elements() int { return v.extents[0] * v.extents[1] * v.extents[2] }

// input returns a call of the kernel, as the line that runtime.c describes.
func (f *fitted) input(r run, twist twist) (line string, ok bool) {
	longest := f.chooseLooseExtents(r, twist)
	var buffers []buffer
	var views []view
	for a := range f.arrays {
		v, ok := f.view(r, a, twist)
		b := f.buffer(r, a, v)
		if !ok || b.high > maxBufferBytes {
			return "", false
		}
		b, v.buffer = f.settle(b, a), len(buffers)
		if twist == shared && b.high > b.low && r.chance(70) {
			v.buffer, v.at = f.share(r, buffers, b, longest)
		}
		if views = append(views, v); v.buffer == len(buffers) {
			buffers = append(buffers, b)
			continue
		}
		h := &buffers[v.buffer]
		*h = buffer{h.contents, min(h.low, b.low+v.at), max(h.high, b.high+v.at), h.written || b.written, append(h.arrays, a)}
	}
	return f.formatInput(r, twist, buffers, views), true
}

// chooseLooseExtents sets the sizes W and Z, and returns the longest row that is in use.
func (f *fitted) chooseLooseExtents(r run, twist twist) (longest int) {
	r.values[sizeW], r.values[sizeZ] = 1, 1
	for kind, extents := range f.extents {
		for d, x := range extents {
			if x.mentions(sizeW) || x.mentions(sizeZ) {
				size := &r.values[x.terms[0].variable]
				*size = max(*size, r.need(kind, d))
			}
		}
	}
	longest = r.values[sizeW]
	if twist == shared && r.chance(40) {
		r.values[sizeW] += longest // room for a block of columns beside each
	}
	r.values[sizeW] += pick(r.random, 0, 0, 1, 3)
	return longest
}

// view evaluates the extents of an array, unless they are too small or too large.
func (f *fitted) view(r run, array int, twist twist) (view, bool) {
	k, v := f.kind(array), view{extents: [maxRank]int{1, 1, 1}, odd: f.oddness(r, array)}
	if !f.usage.arrays[array] {
		return view{}, true
	}
	for d, x := range f.extents[f.arrays[array]] {
		v.extents[d] = r.index(&x)
		overruns := f.bare && k.row != sizeW && k.layout == flat
		if v.extents[d] < f.leastExtent(k) || v.extents[d] < r.need(f.arrays[array], d) && !overruns {
			return v, false
		}
	}
	if d := r.IntN(k.rank); twist == short && f.isChecked(k) && v.extents[d] > 0 && r.chance(40) {
		v.extents[d]--
	}
	return v, k.home != stack || v.elements()*k.elementBytes() <= maxStackBytes
}

// oddness is the field odd of fuzz.h's view. A loop that measures a row would overrun other arrays if that were longer.
func (f *fitted) oddness(r run, array int) int {
	switch touched, row := r.footprints[array], 1+r.IntN(3); {
	case touched.measured && !touched.unmeasured && r.chance(40):
		return -row
	case !touched.measured && r.chance(15):
		return row
	}
	return 0
}

// buffer returns the memory that an array needs. In a bare program that is just its footprint.
func (f *fitted) buffer(r run, array int, v view) buffer {
	k, touched := f.kind(array), r.footprints[array]
	b := buffer{contents: contents(r, k), high: v.elements(), written: touched.written, arrays: []int{array}}
	if f.bare {
		b.high = 0
		for d := 0; d < k.rank && touched.touched; d++ {
			b.low, b.high = b.low*v.extents[d]+touched.low[d], max(b.high-1, 0)*v.extents[d]+touched.high[d]+1
		}
	}
	b.low, b.high = b.low*k.elementBytes(), b.high*k.elementBytes()
	return b
}

// settle adjusts a buffer to what the language does with it.
func (f *fitted) settle(b buffer, array int) buffer {
	if f.isOwned(f.kind(array)) {
		b.high = 0
	}
	// These may store what they have not changed, to a mutable slice or from a temporary copy.
	if f.language == toolchain.Rust || f.language == toolchain.Fortran {
		b.written = f.anyOfKind(f.arrays[array], f.usage.written) || f.language == toolchain.Fortran && holds[call](f.body)
	}
	return b
}

// contents returns the runtime's number for what an array holds. Floats will do for the halves of a double.
func contents(r run, k kind) int {
	switch {
	case k.below != nil:
		return -max(r.index(k.below), 1)
	case slices.Contains(k.members, "f32"):
		return 1
	case k.members[0].isReal():
		return 2
	}
	return 0
}

// share finds a place for an array's buffer in one of the others. Failing that, it returns a new number.
func (f *fitted) share(r run, buffers []buffer, b buffer, longest int) (host, at int) {
	array := b.arrays[0]
	size := f.kind(array).elementBytes()
	for _, host := range r.Perm(len(buffers)) {
		h := buffers[host]
		if h.high == h.low || (h.contents < 0 || b.contents < 0) || h.low%size != 0 || h.high%size != 0 {
			continue
		}
		other, adjacent := f.kind(h.arrays[0]), []int{h.high - b.low, h.low - b.high}
		if size%other.elementBytes() != 0 || size != other.elementBytes() && (other.isRecord() || f.kind(array).isRecord()) {
			continue
		}
		if !slices.ContainsFunc(h.arrays, func(a int) bool { return !f.mayOverlap(r, a, array) }) {
			// Besides small shifts: a block of columns, and two that share just their end elements.
			near := []int{0, 0, 0, size, -size, 2 * size, r.values[sizeW] * size, longest * size, longest * size, (longest - 1) * size}
			return host, pick(r.random, slices.Concat(near, adjacent, []int{adjacent[0] - size, adjacent[1] + size})...)
		}
		if slices.Equal(other.members, f.kind(array).members) && r.chance(30) {
			return host, pick(r.random, adjacent...)
		}
	}
	return len(buffers), 0
}

// mayOverlap says whether the language lets two arrays share memory.
func (f *fitted) mayOverlap(r run, a, b int) bool {
	k, l := f.kind(a), f.kind(b)
	passed := k.home == argument || l.home == argument
	switch {
	case r.apart[[2]int{a, b}], f.language == toolchain.Rust, passed && (f.restrict || f.language == toolchain.Fortran):
		return false
	case slices.Equal(k.members, l.members):
		// Two arrays of records have no member in common unless their types are the same.
		return !k.isRecord() || k.layout == l.layout
	}
	// In C a store gives memory its type, and bytes may stand for any integer.
	return f.language == toolchain.C && !k.isRecord() && !l.isRecord() &&
		(!r.footprints[a].read && !r.footprints[b].read || k.members[0] == "u8" || l.members[0] == "u8")
}

func (f *fitted) formatInput(r run, twist twist, buffers []buffer, views []view) string {
	bits := map[bool]int{true: 1}
	var line strings.Builder
	for s, size := range r.values[:sizeCount] {
		q := r.values[sizeQ]
		fmt.Fprintf(&line, "%d ", []int{size, complementOf - size, size*q + q/2, size + 2}[f.disguises[s]])
	}
	if twist > special {
		twist = plain
	}
	fmt.Fprintf(&line, "%d  %d", twist, len(buffers))
	for _, b := range buffers {
		fmt.Fprintf(&line, "  %d %d %d %d", b.contents, b.high-b.low, bits[r.chance(70)], bits[!b.written])
	}
	fmt.Fprintf(&line, "  %d", len(views))
	for a, v := range views {
		fmt.Fprintf(&line, "  %d %d %d %d %d %d %d", v.buffer, v.at-buffers[v.buffer].low, v.elements()*f.kind(a).elementBytes(),
			v.extents[0], v.extents[1], v.extents[2], v.odd)
	}
	return line.String()
}
