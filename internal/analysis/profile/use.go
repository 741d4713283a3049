package profile

import (
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/ir"
)

// hotShare is the part of the time from which a nest is worth optimizing.
const hotShare = 0.002

// Fingerprint sums up the loops of a function, and the arithmetic in each. It is the same with and
// without debug information.
func Fingerprint(f *ir.Func) string {
	hash := fnv.New32a()
	for _, l := range cfg.New(f).Loops().All {
		fmt.Fprint(hash, "(", l.Depth)
		for _, b := range l.Blocks {
			for _, in := range b.Instrs {
				if in.Op.IsBinary() && in.Typ.Kind == ir.Float {
					fmt.Fprint(hash, in.Op)
				}
			}
		}
	}
	return fmt.Sprintf("%08x", hash.Sum32())
}

// IsHot reports whether a nest matters. One that ran new code is weighed by what the original would take.
func (p *Profile) IsHot(n *Nest) bool {
	time := float64(n.Nanoseconds)
	if n.Optimized > 0 {
		time *= max(n.Gain, 1)
	}
	return n.Calls > 0 && time >= hotShare*float64(p.Nanoseconds)
}

// HotSources returns the files that were compiled to give the hot nests.
func (p *Profile) HotSources() (paths []string) {
	for _, n := range p.Nests {
		if p.IsHot(n) {
			paths = append(paths, n.sources...)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Of returns the nests of a function. If there are none, stale says that the file had other loops under that name.
func (p *Profile) Of(source, function, fingerprint string) (nests []*Nest, stale bool) {
	for _, n := range p.Nests {
		if n.Function == function && n.Fingerprint == fingerprint {
			nests = append(nests, n)
		}
		stale = stale || n.Function == function && n.Source == source
	}
	return nests, stale && nests == nil
}

// UsualSizes returns the values of the parameters by their isl names, or nil if they are not known.
func (n *Nest) UsualSizes() map[string]int64 {
	// A probe that cannot load the sizes leaves them all 0.
	if !slices.ContainsFunc(n.Sizes, func(size int64) bool { return size != 0 }) {
		return nil
	}
	sizes := map[string]int64{}
	for i, p := range n.Params {
		sizes[p.Name] = n.Sizes[i]
	}
	return sizes
}
