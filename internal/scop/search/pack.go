package search

import (
	"slices"

	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/looptree"
	"github.com/polly-go/polly-go/internal/scop/moves"
)

// An operand is a read of a statement.
type operand struct {
	st  *statement
	ref *cost.Ref
}

// operands returns the reads that move with x and with the core but not with y, and can be packed.
func (k *kernel) operands(x, y *axis) []operand {
	var operands []operand
	for _, st := range k.g.statements() {
		for _, r := range st.box.Refs {
			inCore := slices.ContainsFunc(k.core, func(l *looptree.Loop) bool { return r.Uses.Has(l.Rows[st.index].Coord) })
			if inCore && r.Uses.Has(x.coords[st.index]) && !r.Uses.Has(y.coords[st.index]) && k.packable(st, r) {
				operands = append(operands, operand{st, r})
			}
		}
	}
	return operands
}

// pack copies operands to buffers ahead of a loop of the band.
func (d *draft) pack(operands []operand, loop string) {
	for _, o := range operands {
		reads := d.named[o.st.index].Reads
		read := reads[slices.IndexFunc(reads, func(r looptree.Read) bool { return r.Access == o.ref.Access })]
		piece := d.g.pieces[slices.IndexFunc(d.g.pieces, func(p *piece) bool { return p.statement == o.st })]
		d.apply(moves.Move{Statement: piece.label, Action: moves.Pack{Reads: []string{read.Name}, At: d.loop(loop).Rows[o.st.index].Name}})
	}
}

// packable reports whether r always reads, and nothing in the group writes what it reads.
func (k *kernel) packable(st *statement, r *cost.Ref) bool {
	can, known := k.g.packable[r]
	if known {
		return can
	}
	access := st.Stmt.Accesses[r.Access]
	// A window, as in x[i+k], would be stored once for each of its places.
	can = !r.Write && r != st.box.Gate && access.Exact && access.Instr.Block == st.Stmt.Body.Blocks[0] && r.Array.Class != scop.Register &&
		!slices.ContainsFunc(r.Coefs, isSum) && !k.g.writesWhatIsRead(st, r.Access)
	k.g.packable[r] = can
	return can
}

func isSum(coefs [cost.MaxLoops]int64) bool {
	return len(slices.DeleteFunc(coefs[:], func(coef int64) bool { return coef == 0 })) > 1
}

func (g *group) writesWhatIsRead(st *statement, access int) bool {
	for _, reader := range g.pieces {
		for _, read := range reader.touches {
			if reader.statement != st || read.Ref.Access != access {
				continue
			}
			for _, writer := range g.pieces {
				for _, write := range writer.touches {
					if !read.MayConflict(write) {
						continue
					}
					pairs := read.SameCell(write).IntersectDomain(reader.domain).IntersectRange(writer.domain)
					for _, x := range g.outer {
						pairs = pairs.Intersect(x.together(st, writer.statement))
					}
					if !pairs.IsEmpty() {
						return true
					}
				}
			}
		}
	}
	return false
}
