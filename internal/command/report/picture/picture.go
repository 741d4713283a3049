// Package picture draws two dimensions of a SCoP's iteration space, as plain data.
//
// It fixes the parameters at values that make a readable drawing, turns the sets and functions of
// the model into formulas, and evaluates those on a grid.
package picture

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
)

// A Picture is one panel. Its grid has Rows by Columns cells, counted from the top left.
type Picture struct {
	Title, Caption string
	Rows, Columns  int
	// Down and Across label the axes.
	Down, Across string
	Dots         []Cell
	Arrows       []Arrow
	Strips       []Strip
	// TileNumbers holds for each tile, in the order in which they run, a cell in its middle.
	TileNumbers []Cell
}

// A Cell is a place in the grid.
type Cell struct{ Row, Column int }

// An Arrow says that a value computed in one iteration is used in another.
type Arrow struct {
	From, To Cell
	// Stressed marks the arrows into one typical iteration.
	Stressed bool
}

// A Strip is a part of a row that lies in one tile.
type Strip struct {
	Cell
	Length, Tile int
}

// Draw returns a panel of the dependences in original and, if latest is tiled, one of its tiles.
// latest may be nil.
func Draw(a *isl.Arena, original, latest *scop.Scop) []Picture {
	st := mainStmt(original)
	if st == nil {
		return nil
	}
	flows := flowsAmongPeers(a, original, st)
	tiling := tilingOf(a, latest, st.Name)
	axes := chooseAxes(len(st.Loops), flows, tiling)
	var pictures []Picture
	if p, ok := drawDependences(a, original, st, flows, axes); ok {
		pictures = append(pictures, p)
	}
	if p, ok := tiling.draw(a, latest, st, axes); ok {
		pictures = append(pictures, p)
	}
	return pictures
}

// mainStmt returns the deepest statement with the most accesses, or nil if none is in a loop.
func mainStmt(s *scop.Scop) *scop.Stmt {
	if len(s.Stmts) == 0 {
		return nil
	}
	st := slices.MaxFunc(s.Stmts, func(a, b *scop.Stmt) int {
		return cmp.Or(cmp.Compare(len(a.Loops), len(b.Loops)), cmp.Compare(len(a.Accesses), len(b.Accesses)))
	})
	if len(st.Loops) == 0 {
		return nil
	}
	return st
}

// chooseAxes returns the two dimensions, or the only one, that show most: those that are tiled and
// those along which values flow.
func chooseAxes(depth int, flows []isl.Map, t tiling) []int {
	dims, interest := make([]int, depth), make([]int, depth)
	for d := range dims {
		dims[d] = d
		if t.cuts(d) {
			interest[d] += 2
		}
		if slices.ContainsFunc(flows, func(f isl.Map) bool { return !f.IsSubset(f.Equate(isl.In, d, isl.Out, d)) }) {
			interest[d]++
		}
	}
	slices.SortStableFunc(dims, func(a, b int) int { return cmp.Compare(interest[b], interest[a]) })
	return slices.Sorted(slices.Values(dims[:min(depth, 2)]))
}

// fixParams returns the part of domain in which each parameter has one value, size if possible.
// It also says which values those that matter got.
func fixParams(s *scop.Scop, domain, context isl.Set, size int) (isl.Set, string) {
	fixed := domain.IntersectParams(context)
	var chosen []string
	for _, param := range s.Params {
		pos := fixed.FindDimByName(isl.Param, param.Name)
		if pos < 0 || fixed.IsEmpty() {
			continue
		}
		candidates := []int{size, 2 * size, 0}
		if sample, ok := fixed.SamplePoint().CoordinateVal(isl.Param, pos).Int64(); ok && sample == int64(int32(sample)) {
			candidates = append(candidates, int(sample))
		}
		i := slices.IndexFunc(candidates, func(value int) bool { return !fixed.FixInt(isl.Param, pos, value).IsEmpty() })
		if i < 0 {
			continue
		}
		fixed = fixed.FixInt(isl.Param, pos, candidates[i])
		if own := domain.FindDimByName(isl.Param, param.Name); own >= 0 && domain.InvolvesDims(isl.Param, own, 1) {
			chosen = append(chosen, fmt.Sprintf("%s = %d", param.Label, candidates[i]))
		}
	}
	if len(chosen) == 0 {
		return fixed, ""
	}
	return fixed, " Drawn for " + strings.Join(chosen, ", ") + "."
}

// A grid maps cells to the points of a statement's domain.
type grid struct {
	// axes holds the dimension that runs down, unless there is only one, and then the one that runs across.
	axes []axis
}

type axis struct {
	dim               int
	first, last, step int64
	cells             int
}

// newGrid covers at most span iterations along each axis of points with at most the given number of cells.
func newGrid(points isl.Set, dims []int, span, cells int64) (grid, bool) {
	var g grid
	for _, d := range dims {
		first, bounded := points.DimMinVal(d).Int64()
		if !bounded {
			return g, false
		}
		extent := span
		if last, bounded := points.DimMaxVal(d).Int64(); bounded && last-first < span {
			extent = last - first + 1
		}
		step := (extent + cells - 1) / cells
		g.axes = append(g.axes, axis{d, first, first + extent - 1, step, int((extent + step - 1) / step)})
	}
	return g, true
}

// picture returns an empty panel of the grid's size.
func (g grid) picture(st *scop.Stmt, title string) Picture {
	across := g.axes[len(g.axes)-1]
	p := Picture{Title: title, Rows: 1, Columns: across.cells, Across: across.label(st)}
	if len(g.axes) == 2 {
		p.Rows, p.Down = g.axes[0].cells, g.axes[0].label(st)
	}
	return p
}

func (x axis) label(st *scop.Stmt) string {
	name := fmt.Sprintf("loop %d", x.dim+1)
	if line := st.Loops[x.dim].Location.Line; line > 0 {
		name += fmt.Sprintf(" (line %d)", line)
	}
	return fmt.Sprintf("%s, %d to %d", name, x.first, x.last)
}

// coordinates returns the iteration of each axis at a cell.
func (g grid) coordinates(c Cell) []int64 {
	indices := []int{c.Row, c.Column}[2-len(g.axes):]
	point := make([]int64, len(g.axes))
	for i, x := range g.axes {
		point[i] = x.first + x.step*int64(indices[i])
	}
	return point
}

// cells yields the cells of p row by row.
func (p *Picture) cells(yield func(Cell) bool) {
	for i := range p.Rows * p.Columns {
		if !yield(Cell{i / p.Columns, i % p.Columns}) {
			return
		}
	}
}
