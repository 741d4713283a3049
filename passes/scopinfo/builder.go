package scopinfo

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/detect"
	"github.com/polly-go/polly-go/ir"
)

// A builder makes the model of one region.
type builder struct {
	*detect.Shape
	a      *isl.Arena
	module *ir.Module
	sealed alias.Sealed
	scop   *scop.Scop
	// coarse makes one statement of each segment, which loads and stores no element twice.
	coarse bool

	affine  *affine
	domains *domains
	guard   *guard
	loops   map[*cfg.Loop]*scop.SourceLoop
}

// maxReferences bounds the accesses of a region, since several steps compare each with each.
// In a coarse model most of them merge.
const maxReferences, maxCoarseReferences = 2048, 8192

// build returns the model of a region. The error is a [detect.Refusal].
func (m *modeller) build(a *isl.Arena, shape *detect.Shape, coarse bool) (*scop.Scop, error) {
	most := maxReferences
	if coarse {
		most = maxCoarseReferences
	}
	switch {
	case len(shape.Loops) == 0:
		return nil, detect.Refuse(detect.LoopBound, nil, "the number of iterations depends on data")
	case len(shape.References) > most:
		return nil, detect.Refuse(detect.TooComplex, nil, "the nest has more than %d memory accesses", most)
	}
	b := &builder{Shape: shape, a: a, module: m.unit.Module, sealed: m.unit.Sealed(), coarse: coarse, loops: map[*cfg.Loop]*scop.SourceLoop{}}
	b.scop = &scop.Scop{Detection: shape.Context(), Location: b.sourceLoop(shape.Loops[0]).Location}
	if refusal := b.screenUnbounded(); refusal != nil {
		return nil, refusal
	}
	b.affine = newAffine(b)
	if err := b.findDomains(); err != nil {
		return nil, err
	}
	b.guard = newGuard(b)
	b.guard.assumeSizesPositive()
	b.guard.assumeSwappedEqual()
	b.assumeControl()

	code := newCode(b)
	memory := newMemory(b, code, m.unit.Settings.Parallel)
	steps := []func() error{
		memory.layOut,
		b.hoistInvariants,
		memory.separate,
		b.guard.close,
		memory.checkLengths,
		memory.checkOverlaps,
		memory.relocateLocals,
		func() error { return b.addStatements(code, memory) },
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, err
		}
	}
	b.addRecipes()
	code.assumeDefined()
	return b.scop, nil
}

// addRecipes puts into the working copy the parameters that it does not compute yet.
func (b *builder) addRecipes() {
	for i, class := range b.affine.wanted {
		for j, in := range class.Recipe {
			in.Name = ir.Spell(fmt.Sprintf("pg.trips.%s.%d.%d", ir.Unquote(b.Region.Entry.Name), i, j))
			in.Block.Instrs = slices.Insert(in.Block.Instrs, len(in.Block.Instrs)-1, in)
		}
	}
}

// label returns what the user calls a parameter.
func (b *builder) label(a *scev.Atom) string {
	if a.Class.Recipe != nil {
		return "steps"
	}
	return b.Names.Of(a.Class.Value)
}

func (b *builder) sourceLoop(l *cfg.Loop) *scop.SourceLoop {
	if l != nil && b.loops[l] == nil {
		b.loops[l] = detect.SourceLoop(b.module, l)
		b.loops[l].Hindered = b.IsHindered(l, b.sealed)
	}
	return b.loops[l]
}

// outer returns the loop around the region, or nil.
func (b *builder) outer() *cfg.Loop { return b.Func.Loops.Of(b.Region.Entry) }

// loopOf returns the closest loop around a block that is not boxed.
func (b *builder) loopOf(block *ir.Block) *cfg.Loop { return b.Func.Loops.Of(b.Host(block)) }

// nest lists the loops of the region from the outermost down to l.
func (b *builder) nest(l *cfg.Loop) []*cfg.Loop {
	var nest []*cfg.Loop
	for ; l != b.outer(); l = l.Parent {
		nest = append(nest, l)
	}
	slices.Reverse(nest)
	return nest
}

func (b *builder) sizeOf(t *ir.Type) int64 { return b.module.Layout.SizeOf(t) }

func (b *builder) addArray(array *scop.Array, prefix string) *scop.Array {
	array.Name = prefix + strconv.Itoa(len(b.scop.Arrays))
	b.scop.Arrays = append(b.scop.Arrays, array)
	return array
}

// text writes p for people.
func (b *builder) text(p scev.Poly) string {
	return p.Format(func(a *scev.Atom) string {
		switch a.Kind {
		case scev.Counter:
			if a.Loop == nil {
				return "e"
			}
			return "i" + strconv.Itoa(len(b.nest(a.Loop))-1)
		case scev.Param:
			return b.label(a)
		case scev.Data:
			return b.Names.Of(a.Value)
		case scev.Floor, scev.Quot:
			return "(" + b.text(a.Args[0]) + ")/" + strconv.FormatInt(a.Divisor, 10)
		}
		name := map[scev.AtomKind]string{scev.Min: "min", scev.Max: "max", scev.Choice: "either"}[a.Kind]
		return name + "(" + b.text(a.Args[0]) + ", " + b.text(a.Args[1]) + ")"
	})
}

// A cause is why something is assumed.
type cause struct {
	kind scop.CheckKind
	// text says what is assumed, in the user's terms.
	text string
	at   *ir.Instr
}

func (c cause) refuse(reason remark.Reason, consequence string) *detect.Refusal {
	return detect.Refuse(reason, c.at, "the model needs that %s, %s", c.text, consequence)
}
