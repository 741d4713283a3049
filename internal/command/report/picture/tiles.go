package picture

import (
	"maps"
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
)

const (
	// tilesPerSide is how many of the largest tile fit along an axis.
	tilesPerSide = 3
	// samplesPerSide is the resolution of the drawing.
	samplesPerSide = 96
	// maxNumberedTiles is the most tiles that have room for their numbers.
	maxNumberedTiles = 40
)

// A tiling gives the tile of each instance of a statement: the times of the loops over tiles, outermost first.
type tiling []tileLoop

type tileLoop struct {
	// time is { Stmt[] -> [t] }, and shape is the same as a formula.
	time  isl.PwAff
	shape formula
}

// tilingOf finds in the statement's leaves the loops whose time is a quotient. Of those that cut
// the same dimensions, it keeps the outermost.
func tilingOf(a *isl.Arena, s *scop.Scop, stmt string) tiling {
	if s == nil || s.Stmt(stmt) == nil {
		return nil
	}
	var t tiling
	for _, leaf := range s.Schedule.Leaves() {
		if leaf.Stmt != stmt || t != nil {
			continue
		}
		times := a.Map(leaf.Time).ToPwMultiAff()
		for d := range leaf.Loops {
			time := extended(times.PwAff(d))
			shape := function(time)
			if shape.divisor() > 1 && slices.ContainsFunc(shape.dims(), func(d int) bool { return !t.cuts(d) }) {
				t = append(t, tileLoop{time, shape})
			}
		}
	}
	return t
}

// extended returns a function of one piece on its whole space, so that it covers the other leaves' instances too.
func extended(f isl.PwAff) isl.PwAff {
	if pieces := f.Pieces(); len(pieces) == 1 {
		return pieces[0].Value.ToPwAff()
	}
	return f
}

func (t tiling) cuts(dim int) bool {
	return slices.ContainsFunc(t, func(l tileLoop) bool { return slices.Contains(l.shape.dims(), dim) })
}

func (t tiling) draw(a *isl.Arena, s *scop.Scop, st *scop.Stmt, dims []int) (Picture, bool) {
	if !slices.ContainsFunc(dims, t.cuts) {
		return Picture{}, false
	}
	var span int64
	for _, loop := range t {
		if slices.ContainsFunc(dims, tiling{loop}.cuts) {
			span = max(span, min(loop.shape.divisor(), 1<<20)*tilesPerSide)
		}
	}
	points, values := fixParams(s, a.Set(s.Stmt(st.Name).Domain), s.Context(a), int(span))
	points, point := sliceThroughMiddle(points, dims)
	g, ok := newGrid(points, dims, span, samplesPerSide)
	if !ok {
		return Picture{}, false
	}
	p := g.picture(st, "Tiles")
	p.Caption = "Each tile is finished before the next starts, from light to dark." + values
	inside := membership(points)
	var times []formula
	for _, loop := range t {
		times = append(times, function(loop.time.IntersectDomain(points)))
	}
	tiles := map[tileKey][]Cell{}
	for c := range p.cells {
		for i, x := range g.coordinates(c) {
			point[dims[i]] = x
		}
		if inside.at(point) != 0 {
			key := keyAt(times, point)
			tiles[key] = append(tiles[key], c)
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(tiles), func(a, b tileKey) int { return slices.Compare(a[:], b[:]) }) {
		p.addTile(tiles[key])
	}
	if len(tiles) > maxNumberedTiles {
		p.TileNumbers = nil
	}
	return p, len(tiles) > 1
}

// A tileKey holds the times of the outermost few loops over tiles.
type tileKey [6]int64

func keyAt(times []formula, point []int64) tileKey {
	var key tileKey
	for i := range min(len(times), len(key)) {
		key[i] = times[i].at(point)
	}
	return key
}

// sliceThroughMiddle fixes the dimensions that are not drawn, and returns a point that has their values.
func sliceThroughMiddle(points isl.Set, dims []int) (isl.Set, []int64) {
	point := make([]int64, points.Dim(isl.Out))
	for d := range point {
		low, _ := points.DimMinVal(d).Int64()
		high, _ := points.DimMaxVal(d).Int64()
		if !slices.Contains(dims, d) {
			point[d] = low + min((high-low)/2, 1<<20)
			points = points.FixInt(isl.Out, d, int(point[d]))
		}
	}
	return points, point
}

// addTile adds the next tile, whose cells are given row by row.
func (p *Picture) addTile(cells []Cell) {
	tile := len(p.TileNumbers)
	var sum Cell
	for i, c := range cells {
		if i > 0 && cells[i-1] == (Cell{c.Row, c.Column - 1}) {
			p.Strips[len(p.Strips)-1].Length++
		} else {
			p.Strips = append(p.Strips, Strip{c, 1, tile})
		}
		sum = Cell{sum.Row + c.Row, sum.Column + c.Column}
	}
	p.TileNumbers = append(p.TileNumbers, Cell{sum.Row / len(cells), sum.Column / len(cells)})
}
