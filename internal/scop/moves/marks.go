package moves

import (
	"fmt"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/looptree"
)

// The moves in this file keep the order, and mark how a loop is run. A mark goes with its loop.

func mark(t *looptree.Tree, statement, loop string, set func(*scop.Loop)) (*looptree.Tree, error) {
	return atLoop(t, statement, loop, func(t *looptree.Tree) *looptree.Tree { return marked(t, set) })
}

func marked(t *looptree.Tree, set func(*scop.Loop)) *looptree.Tree {
	l := *t.Loop
	set(&l.Loop)
	return &looptree.Tree{Loop: &l, Children: t.Children}
}

// Parallel claims that a loop carries no dependence, so that LLVM may vectorize it without a test.
type Parallel struct{ Loop string }

func (m Parallel) String() string { return "parallel " + m.Loop }

func (m Parallel) apply(t *looptree.Tree, statement string) (*looptree.Tree, error) {
	return mark(t, statement, m.Loop, func(l *scop.Loop) { l.Parallel = true })
}

// Thread shares the iterations of a parallel loop among threads.
type Thread struct{ Loop string }

func (m Thread) String() string { return "thread " + m.Loop }

func (m Thread) apply(t *looptree.Tree, statement string) (*looptree.Tree, error) {
	return mark(t, statement, m.Loop, func(l *scop.Loop) { l.Parallel, l.Threads = true, true })
}

// Vectorize runs iterations of a parallel loop in the lanes of vector instructions. An ordered one
// need not be parallel: what depends on earlier iterations takes the lanes one by one.
type Vectorize struct {
	Loop    string
	Lanes   int
	Ordered bool
}

func (m Vectorize) String() string {
	if m.Ordered {
		return fmt.Sprint("vectorize ", m.Loop, " ", m.Lanes, " ordered")
	}
	return fmt.Sprint("vectorize ", m.Loop, " ", m.Lanes)
}

func (m Vectorize) apply(t *looptree.Tree, statement string) (*looptree.Tree, error) {
	return mark(t, statement, m.Loop, func(l *scop.Loop) { l.Parallel, l.Vector, l.Ordered = l.Parallel || !m.Ordered, m.Lanes, m.Ordered })
}

// Jam unrolls a loop, and runs the copies, each an iteration or a vector, in step through the inner loops.
type Jam struct {
	Loop   string
	Copies int
}

func (m Jam) String() string { return fmt.Sprint("jam ", m.Loop, " ", m.Copies) }

func (m Jam) apply(t *looptree.Tree, statement string) (*looptree.Tree, error) {
	return mark(t, statement, m.Loop, func(l *scop.Loop) { l.Jam = m.Copies })
}

// Unroll asks LLVM to unroll a loop.
type Unroll struct {
	Loop   string
	Copies int
}

func (m Unroll) String() string { return fmt.Sprint("unroll ", m.Loop, " ", m.Copies) }

func (m Unroll) apply(t *looptree.Tree, statement string) (*looptree.Tree, error) {
	return mark(t, statement, m.Loop, func(l *scop.Loop) { l.Unroll = m.Copies })
}

// Pack copies what some reads take during a loop into dense buffers ahead of it.
type Pack struct {
	Reads []string
	At    string
}

func (m Pack) String() string { return "pack " + strings.Join(m.Reads, " ") + " at " + m.At }

func (m Pack) apply(t *looptree.Tree, statement string) (*looptree.Tree, error) {
	return atLoops(t, statement, []string{m.At}, func(p path, levels []int) (*looptree.Tree, error) {
		loop := p[levels[0]]
		refs := slices.Clone(loop.Loop.Pack)
		for _, name := range m.Reads {
			found := false
			for _, piece := range loop.Pieces() {
				i := slices.IndexFunc(piece.Reads, func(r looptree.Read) bool { return r.Name == name })
				if i < 0 || statement != "" && !piece.Is(statement) {
					continue
				}
				if ref := (scop.AccessRef{Stmt: piece.Name, Access: piece.Reads[i].Access}); !slices.Contains(refs, ref) {
					refs = append(refs, ref)
				}
				found = true
			}
			if !found {
				return nil, fmt.Errorf("there is no read %s in %s", name, m.At)
			}
		}
		return p.replace(levels[0], marked(loop, func(l *scop.Loop) { l.Pack = refs })), nil
	})
}
