package loopgen

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

const (
	inputsPerProgram = 9
	maxBufferBytes   = 1 << 21
)

// A buffer is a run of memory between guard pages. It holds one array, or several that overlap.
type buffer struct {
	element ctype
	// low and high bound its elements.
	low, high int
	written   bool
}

// A placement puts element 0 of an array at an element of a buffer.
type placement struct{ buffer, at int }

// inputs returns the calls of the kernel, each as the line that fuzz.h describes.
func (p *Program) inputs() []string {
	var lines []string
	for i := range inputsPerProgram {
		// A stream for each input keeps it much the same while the program shrinks.
		r := random{rand.New(rand.NewPCG(p.seed, uint64(i)+1))}
		if line, ok := p.input(r, p.sizes(r, i), i%4 == 3 && !p.restrict); ok {
			lines = append(lines, line)
		}
	}
	return lines
}

// sizes chooses n, m and p for the i'th input: tiny ones first, then around the edges of tiles.
func (p *Program) sizes(r random, i int) (sizes [sizeCount]int) {
	choices := []int{4, 5, 6, 7, 8, 9, 11, 12, 13, 15, 16, 17, 19, 23, 24, 25, 31, 32, 33, 37, 47, 48, 49, 63, 64, 65, 97, 129}
	limit := []int{129, 129, 65, 49, 17, 9}[min(depth(p.body), 5)]
	choices = slices.DeleteFunc(choices, func(n int) bool { return n > limit })
	if i == inputsPerProgram-1 {
		choices = choices[len(choices)-4:]
	}
	for s := range sizeW {
		sizes[s] = pick(r, choices...)
		if tiny := pick(r, -1, 0, 0, 1, 1, 1, 2, 3); i < 3 && r.chance(50) {
			sizes[s] = tiny
		}
		if p.hasUnsignedIndex() {
			sizes[s] = max(sizes[s], 0)
		}
	}
	if r.chance(25) {
		sizes[sizeM], sizes[sizeP] = sizes[sizeN], sizes[sizeN]
	}
	return sizes
}

func (p *Program) input(r random, sizes [sizeCount]int, overlap bool) (line string, ok bool) {
	t := p.trace(sizes)
	if t.undefined {
		return "", false
	}
	sizes[sizeW] = t.longestRow() + pick(r, 0, 0, 1, 3)

	var buffers []buffer
	var places []placement
	for id, a := range p.arrays {
		b, ok := a.extent(t.footprints[id], sizes)
		if !ok {
			return "", false
		}
		host := slices.IndexFunc(buffers, func(h buffer) bool { return h.element == a.element && h.high > h.low })
		if !overlap || host < 0 || b.high == b.low || r.chance(40) {
			buffers, places = append(buffers, b), append(places, placement{buffer: len(buffers)})
			continue
		}
		// Besides small shifts: the two share just their end elements.
		h := &buffers[host]
		at := pick(r, 0, 0, 1, -1, 2, sizes[sizeW], h.high-1-b.low, h.low+1-b.high)
		h.low, h.high, h.written = min(h.low, b.low+at), max(h.high, b.high+at), h.written || b.written
		places = append(places, placement{host, at})
	}
	return formatInput(r, sizes, buffers, places), true
}

// longestRow returns the least row length that fits every subscript.
func (t *trace) longestRow() int {
	longest := 1
	for _, f := range t.footprints {
		longest = max(longest, slices.Max(f.high[1:])+1)
	}
	return longest
}

// extent returns the buffer that a footprint needs, unless the array's type does not allow it.
func (a array) extent(f footprint, sizes [sizeCount]int) (buffer, bool) {
	b := buffer{element: a.element, written: f.written}
	if !f.touched {
		return b, true
	}
	row := sizes[a.row]
	if a.layout == fixedRows {
		row = fixedRowLength
	}
	for d := range a.rank {
		if d > 0 && (row < 0 || a.layout != flat && f.high[d] >= row) {
			return b, false
		}
		b.low, b.high = b.low*row+f.low[d], b.high*row+f.high[d]
	}
	b.high++
	return b, b.high*a.element.bytes() <= maxBufferBytes
}

func formatInput(r random, sizes [sizeCount]int, buffers []buffer, places []placement) string {
	kinds, bits := map[ctype]int{"float": 1, "double": 2}, map[bool]int{true: 1}
	var line strings.Builder
	fmt.Fprintf(&line, "%d %d %d %d  %d", sizes[sizeN], sizes[sizeM], sizes[sizeP], sizes[sizeW], len(buffers))
	for _, b := range buffers {
		fmt.Fprintf(&line, "  %d %d %d %d", kinds[b.element], (b.high-b.low)*b.element.bytes(), bits[r.chance(70)], bits[!b.written])
	}
	fmt.Fprintf(&line, "  %d", len(places))
	for _, place := range places {
		b := buffers[place.buffer]
		fmt.Fprintf(&line, "  %d %d", place.buffer, (place.at-b.low)*b.element.bytes())
	}
	return line.String()
}
