package normalize

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/analysis/promote"
	"github.com/polly-go/polly-go/ir"
)

// Front ends move a complex number as a struct or a vector of two, and compute on its parts. A model
// wants the parts to be loaded, carried and stored on their own.

// partType returns the type of the parts of a pair of floats, or nil for any other type.
func partType(t *ir.Type) *ir.Type {
	switch {
	case t.Kind == ir.Vector && t.Len == 2 && t.Elem.Text == "float":
		return t.Elem
	case t.Kind == ir.Struct && len(t.Fields) == 2 && t.Fields[0].Equal(t.Fields[1]) && (t.Fields[0].Text == "float" || t.Fields[0].Text == "double"):
		return t.Fields[0]
	}
	return nil
}

type pairSplitter struct {
	*editor
	parts map[ir.Value][2]ir.Value
	// phis have parts that still lack their inputs.
	phis []*ir.Instr
}

// splitPairs takes apart the pairs that loops read or write, and reports whether there were any.
func (e *editor) splitPairs() bool {
	s, replaced := &pairSplitter{editor: e, parts: map[ir.Value][2]ir.Value{}}, map[ir.Value]ir.Value{}
	loops := cfg.New(e.f).Loops()
	for _, in := range slices.Collect(e.f.Instrs) {
		if loops.Of(in.Block) == nil || len(in.Args) == 0 || partType(in.Args[0].Type()) == nil || !s.isMoved(in.Args[0]) {
			continue
		}
		index, fixed := ir.IntValue(in.Args[len(in.Args)-1])
		switch {
		case in.Op == ir.ExtractValue:
			replaced[in] = s.of(in.Args[0])[in.Indices[0]]
		case in.Op == ir.ExtractElement && fixed && (index == 0 || index == 1):
			replaced[in] = s.of(in.Args[0])[index]
		case effect.Of(e.m, in) == effect.Store:
			for i, part := range s.of(in.Args[0]) {
				s.accessPart(in, i, part)
			}
			replaced[in] = nil
		}
	}
	for i := 0; i < len(s.phis); i++ {
		s.connect(s.phis[i])
	}
	promote.Replace(e.f, replaced)
	return len(replaced) > 0
}

// isMoved reports whether v is put together, chosen or loaded, as opposed to computed.
func (s *pairSplitter) isMoved(v ir.Value) bool {
	in := instr(v, ir.Load, ir.Phi, ir.Select, ir.InsertValue, ir.InsertElement)
	switch {
	case in == nil:
		return false
	case in.Op == ir.InsertElement:
		index, ok := ir.IntValue(in.Args[2])
		return ok && (index == 0 || index == 1)
	case in.Op == ir.Phi:
		return !slices.ContainsFunc(in.Args, func(arg ir.Value) bool { return instr(arg, ir.Invoke) != nil }) &&
			all(in.Targets, func(b *ir.Block) bool { return b.Terminator().Opaque == nil })
	}
	return in.Op == ir.Select && in.Args[0].Type().Kind == ir.Int || in.Op == ir.InsertValue || effect.Of(s.m, in) == effect.Load
}

// of returns the parts of a value for which isMoved holds.
func (s *pairSplitter) of(v ir.Value) [2]ir.Value {
	parts, known := s.parts[v]
	if known {
		return parts
	}
	in := v.(*ir.Instr)
	c := s.ahead(in)
	for i := range parts {
		switch in.Op {
		case ir.Load:
			parts[i] = s.accessPart(in, i, nil)
		case ir.Select:
			parts[i] = c.op(ir.Select, in.Args[0], s.part(c, in.Args[1], i), s.part(c, in.Args[2], i))
		case ir.Phi:
			parts[i] = c.add(&ir.Instr{Op: ir.Phi, Typ: partType(in.Typ), Targets: slices.Clone(in.Targets)})
		default:
			if parts[i] = member(s.m, in, []int64{int64(i)}); parts[i] == nil {
				parts[i] = s.part(c, in.Args[0], i)
			}
		}
	}
	if s.parts[v] = parts; in.Op == ir.Phi {
		s.phis = append(s.phis, in)
	}
	return parts
}

// connect gives the parts of a PHI their inputs.
func (s *pairSplitter) connect(whole *ir.Instr) {
	for i, part := range s.parts[whole] {
		phi := part.(*ir.Instr)
		for k, pred := range whole.Targets {
			if first := slices.Index(whole.Targets, pred); first < k {
				phi.Args = append(phi.Args, phi.Args[first])
			} else {
				phi.Args = append(phi.Args, s.part(s.ahead(pred.Terminator()), whole.Args[k], i))
			}
		}
	}
}

// part returns one part of any pair, for a use at the cursor.
func (s *pairSplitter) part(c cursor, v ir.Value, i int) ir.Value {
	switch t := partType(v.Type()); {
	case s.isMoved(v):
		return s.of(v)[i]
	case v.Type().Kind == ir.Struct:
		return c.add(&ir.Instr{Op: ir.ExtractValue, Typ: t, Args: []ir.Value{v}, Indices: []int64{int64(i)}})
	default:
		return c.add(&ir.Instr{Op: ir.ExtractElement, Typ: t, Args: []ir.Value{v, word(int64(i))}})
	}
}

// accessPart adds a load of one part beside that of a whole pair, or with a value, a store.
func (s *pairSplitter) accessPart(whole *ir.Instr, i int, stored ir.Value) *ir.Instr {
	c, part := s.ahead(whole), whole.Clone()
	t := partType(whole.Typ)
	if stored != nil {
		t, part.Args[0] = stored.Type(), stored
	} else {
		part.Typ = t
	}
	size, pointer := s.m.Layout.SizeOf(t), &part.Args[len(part.Args)-1]
	*pointer, part.Align = c.at(*pointer, word(int64(i)*size), t), min(part.Align, size)
	return c.add(part)
}
