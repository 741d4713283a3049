package legal

import (
	"fmt"
	"strings"

	"github.com/polly-go/polly-go/internal/base/isl"
)

// An example is one point of a set, to show the user.
type example struct {
	point isl.Point
	// params reads " (n = 2, m = 1)", or is empty.
	params string
}

// pick chooses a point of a set that is not empty, with small parameters if it can.
func (c *checker) pick(set isl.Set) example {
	params := set.Dim(isl.Param)
	for _, bound := range []int{4, 128, 1 << 16} {
		small := set
		for p := range params {
			small = small.LowerBoundInt(isl.Param, p, 0).UpperBoundInt(isl.Param, p, bound)
		}
		if !small.IsEmpty() {
			set = small
			break
		}
	}
	e := example{point: set.SamplePoint()}
	var values []string
	for p := range params {
		for _, param := range c.after.Params {
			if param.Name == set.DimName(isl.Param, p) {
				values = append(values, fmt.Sprintf("%s = %s", param.Name, e.point.CoordinateVal(isl.Param, p).Text()))
			}
		}
	}
	if len(values) > 0 {
		e.params = " (" + strings.Join(values, ", ") + ")"
	}
	return e
}

// tuple prints n coordinates from first on, as name[1, 2].
func (e example) tuple(name string, first, n int) string {
	coordinates := make([]string, n)
	for i := range coordinates {
		coordinates[i] = string(e.point.CoordinateVal(isl.Out, first+i).Text())
	}
	return name + "[" + strings.Join(coordinates, ", ") + "]"
}

// ifAny returns nil if the set is empty. Otherwise the error is format with an example for its %s.
func (c *checker) ifAny(set isl.Set, format string) error {
	if set.IsEmpty() {
		return nil
	}
	if set = set.IntersectParams(c.context); set.IsEmpty() {
		return nil
	}
	e := c.pick(set)
	return fmt.Errorf(format+"%s", e.tuple(set.TupleName(), 0, set.Dim(isl.Out)), e.params)
}

// ifAnyPair is ifAny for a map: format has %[1]s for the input and %[2]s for the output.
func (c *checker) ifAnyPair(pairs isl.Map, format string) error {
	if pairs.IsEmpty() {
		return nil
	}
	if pairs = pairs.IntersectParams(c.context); pairs.IsEmpty() {
		return nil
	}
	e, in := c.pick(pairs.Wrap()), pairs.Dim(isl.In)
	from, to := e.tuple(pairs.TupleName(isl.In), 0, in), e.tuple(pairs.TupleName(isl.Out), in, pairs.Dim(isl.Out))
	return fmt.Errorf(format+"%[3]s", from, to, e.params)
}
