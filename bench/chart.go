package main

import (
	"fmt"
	"html"
	"math"
	"strings"
)

// The chart's geometry, in pixels.
const (
	panelWidth, labelWidth, plotWidth = 470, 120, 300
	rowHeight, barHeight              = 20, 7
	headerHeight, footerHeight        = 84, 40
)

// A series is one bar for each kernel.
type series struct {
	title, colour string
	figure        figure
}

func chartSeries() []series {
	return []series{
		{"polly-go", "#0969da", speedUp(pollyGoName, baselineName)},
		{"fastest Polly setting", "#d4a72c", bestPolly},
	}
}

// An axis places speed-ups on a logarithmic scale, from 2^low to 2^high.
type axis struct{ low, high float64 }

func (a axis) x(speedUp float64) float64 {
	return labelWidth + plotWidth*(math.Log2(speedUp)-a.low)/(a.high-a.low)
}

func (rep report) axis() axis {
	a := axis{low: -1, high: 1}
	for _, r := range rep.rows {
		for _, s := range chartSeries() {
			if v := math.Log2(s.figure(r)); !math.IsNaN(v) {
				a.low, a.high = min(a.low, math.Floor(v)), max(a.high, math.Ceil(v))
			}
		}
	}
	return a
}

// chart draws the speed-ups over the baseline as SVG, in a panel for each group of kernels.
func (rep report) chart() string {
	var body strings.Builder
	panels, longest := 0, 0
	for _, group := range groups() {
		if rows := rep.rowsOf(group); len(rows) > 0 {
			fmt.Fprintf(&body, "<g transform=\"translate(%d %d)\">\n", panels*panelWidth, headerHeight)
			drawPanel(&body, rep.axis(), group, rows)
			body.WriteString("</g>\n")
			panels, longest = panels+1, max(longest, len(rows))
		}
	}
	height := headerHeight + (longest+1)*rowHeight + footerHeight

	var w strings.Builder
	fmt.Fprintf(&w, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12">
<rect width="100%%" height="100%%" fill="white"/>
<text x="12" y="24" font-size="16" font-weight="bold">Speed-up over clang -O3, one thread</text>
`, panels*panelWidth, height)
	for i, s := range chartSeries() {
		x := 12 + i*90
		fmt.Fprintf(&w, "<rect x=\"%d\" y=\"36\" width=\"10\" height=\"10\" fill=\"%s\"/><text x=\"%d\" y=\"45\">%s</text>\n", x, s.colour, x+14, s.title)
	}
	w.WriteString(body.String())
	fmt.Fprintf(&w, "<text x=\"12\" y=\"%d\" fill=\"#57606a\">%s (%s), clang %s</text>\n</svg>\n",
		height-12, html.EscapeString(rep.machine.cpu), rep.machine.vectors, rep.machine.clang)
	return w.String()
}

func drawPanel(w *strings.Builder, a axis, group string, rows []row) {
	for power := a.low; power <= a.high; power++ {
		x, colour := a.x(math.Exp2(power)), "#d8dee4"
		if power == 0 {
			colour = "#24292f"
		}
		fmt.Fprintf(w, "<path d=\"M%.1f 0v%d\" stroke=\"%s\"/><text x=\"%.1f\" y=\"-6\" text-anchor=\"middle\" font-size=\"10\">%.3g</text>\n",
			x, (len(rows)+1)*rowHeight, colour, x, math.Exp2(power))
	}
	for i, r := range rows {
		drawBars(w, a, i, html.EscapeString(r.kernel.name), func(f figure) float64 { return f(r) })
	}
	label := `<tspan font-style="italic">mean, ` + group + `</tspan>`
	drawBars(w, a, len(rows), label, func(f figure) float64 { return f.geometricMean(rows) })
}

// drawBars draws one line of a panel: a label, and each series' bar with its value.
func drawBars(w *strings.Builder, a axis, line int, label string, value func(figure) float64) {
	top := line*rowHeight + 3
	fmt.Fprintf(w, "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>\n", labelWidth-8, top+11, label)
	for i, s := range chartSeries() {
		v := value(s.figure)
		if math.IsNaN(v) {
			continue
		}
		left, right, y := min(a.x(1), a.x(v)), max(a.x(1), a.x(v)), top+i*(barHeight+1)
		fmt.Fprintf(w, "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/><text x=\"%.1f\" y=\"%d\" font-size=\"8\">%.1f</text>\n",
			left, y, right-left, barHeight, s.colour, right+3, y+barHeight, v)
	}
}
