package report

import (
	"fmt"
	"math"

	"github.com/polly-go/polly-go/internal/command/report/picture"
)

// The geometry of a panel, in pixels.
const (
	panelSide = 264
	// panelMargin is the room for the labels of the axes, above and to the left.
	panelMargin = 24
	// flatHeight is the height of a panel with one axis.
	flatHeight = 72
	// arrowGap keeps arrows off the dots.
	arrowGap = 6
)

// A drawing is a picture laid out for SVG.
type drawing struct {
	picture.Picture
	Width, Height int
	DotsAt        []point
	ArrowPaths    []arrowPath
	TilePaths     []tilePath
	Numbers       []tileNumber

	cell point
}

type point struct{ X, Y float64 }

type arrowPath struct {
	Path     string
	Stressed bool
}

type tilePath struct{ Path, Colour string }

type tileNumber struct {
	point
	Number int
}

func newDrawing(p picture.Picture) *drawing {
	height := panelSide
	if p.Down == "" {
		height = flatHeight
	}
	d := &drawing{Picture: p, Width: panelMargin + panelSide, Height: panelMargin + height}
	d.cell = point{panelSide / float64(max(p.Columns, 1)), float64(height) / float64(max(p.Rows, 1))}
	for _, c := range p.Dots {
		d.DotsAt = append(d.DotsAt, d.centre(c))
	}
	for _, a := range p.Arrows {
		d.ArrowPaths = append(d.ArrowPaths, arrowPath{d.curve(a), a.Stressed})
	}
	for i, c := range p.TileNumbers {
		d.Numbers = append(d.Numbers, tileNumber{d.centre(c), i + 1})
	}
	d.addTiles()
	return d
}

func (d *drawing) centre(c picture.Cell) point {
	return point{math.Round(panelMargin + (float64(c.Column)+0.5)*d.cell.X), math.Round(panelMargin + (float64(c.Row)+0.5)*d.cell.Y)}
}

// curve bends an arrow that skips cells, so that it does not run through the dots between.
func (d *drawing) curve(a picture.Arrow) string {
	from, to := d.centre(a.From), d.centre(a.To)
	length := max(math.Hypot(to.X-from.X, to.Y-from.Y), 1)
	along := point{(to.X - from.X) / length, (to.Y - from.Y) / length}
	bend := 0.0
	if down, across := a.To.Row-a.From.Row, a.To.Column-a.From.Column; down*down+across*across > 2 {
		bend = length / 5
	}
	return fmt.Sprintf("M%.0f %.0fQ%.0f %.0f %.0f %.0f",
		from.X+along.X*arrowGap, from.Y+along.Y*arrowGap,
		(from.X+to.X)/2+along.Y*bend, (from.Y+to.Y)/2-along.X*bend,
		to.X-along.X*arrowGap, to.Y-along.Y*arrowGap)
}

// addTiles gives each tile one path. Later tiles are darker, and neighbours differ in hue.
func (d *drawing) addTiles() {
	for i, s := range d.Strips {
		if i == 0 || s.Tile != d.Strips[i-1].Tile {
			lateness := float64(i) / float64(len(d.Strips))
			d.TilePaths = append(d.TilePaths, tilePath{Colour: fmt.Sprintf("hsl(%d 60%% %.0f%%)", 150+s.Tile*47%130, 88-32*lateness)})
		}
		width := float64(s.Length) * d.cell.X
		d.TilePaths[len(d.TilePaths)-1].Path += fmt.Sprintf("M%.1f %.1fh%.1fv%.1fh%.1fz",
			panelMargin+float64(s.Column)*d.cell.X, panelMargin+float64(s.Row)*d.cell.Y, width+0.1, d.cell.Y+0.1, -width-0.1)
	}
}
