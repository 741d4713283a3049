package scop

import (
	"slices"
	"strconv"

	"github.com/polly-go/polly-go/ir"
)

// HasLoop reports whether control can go back in the statement's body.
func (st *Stmt) HasLoop() bool {
	for i, b := range st.Body.Blocks {
		for _, next := range b.Succs() {
			if slices.Contains(st.Body.Blocks[:i+1], next) {
				return true
			}
		}
	}
	return false
}

// LoadOf returns the exact read that gives v, or nil.
func (st *Stmt) LoadOf(v ir.Value) *Access {
	for _, access := range st.Accesses {
		if access.Instr == v && access.Exact && !access.IsWrite() {
			return access
		}
	}
	return nil
}

// HasAccess reports whether in touches memory.
func (st *Stmt) HasAccess(in *ir.Instr) bool {
	return slices.ContainsFunc(st.Accesses, func(a *Access) bool { return a.Instr == in })
}

// InputOf returns what gives a parameter of the body its value.
func (st *Stmt) InputOf(p *ir.Param) Input { return st.Inputs[slices.Index(st.Body.Params, p)] }

// Users returns the instructions of the body that use v, once for each use.
func (st *Stmt) Users(v ir.Value) []*ir.Instr {
	var users []*ir.Instr
	for in := range st.Body.Instrs {
		for operand := range in.Operands {
			if *operand == v {
				users = append(users, in)
			}
		}
	}
	return users
}

// ReplaceUses makes the body use replacement wherever it used old.
func (st *Stmt) ReplaceUses(old, replacement ir.Value) {
	for in := range st.Body.Instrs {
		for operand := range in.Operands {
			if *operand == old {
				*operand = replacement
			}
		}
	}
}

// AddInput returns a parameter of the body that has the value of input.
func (st *Stmt) AddInput(input Input, t *ir.Type) *ir.Param {
	for i, p := range st.Body.Params {
		if p.Typ.Equal(t) && st.Inputs[i].Equal(input) {
			return p
		}
	}
	p := &ir.Param{Name: st.freshName(), Typ: t}
	st.Body.Params, st.Inputs = append(st.Body.Params, p), append(st.Inputs, input)
	return p
}

// InsertBefore puts in ahead of next, under a new name. access is what it touches, or nil.
func (st *Stmt) InsertBefore(next, in *ir.Instr, access *Access) {
	in.Name, in.Block = st.freshName(), next.Block
	next.Block.Instrs = slices.Insert(next.Block.Instrs, slices.Index(next.Block.Instrs, next), in)
	if access == nil {
		return
	}
	earlier := 0
	for other := range st.Body.Instrs {
		if other == in {
			break
		}
		for earlier < len(st.Accesses) && st.Accesses[earlier].Instr == other {
			earlier++
		}
	}
	st.Accesses = slices.Insert(st.Accesses, earlier, access)
}

// Remove takes an instruction and its accesses out of the body.
func (st *Stmt) Remove(in *ir.Instr) {
	in.Block.Instrs = slices.DeleteFunc(in.Block.Instrs, func(other *ir.Instr) bool { return other == in })
	st.Accesses = slices.DeleteFunc(st.Accesses, func(a *Access) bool { return a.Instr == in })
}

// Needed returns the values of the body that roots or its branches depend on, roots included.
func (st *Stmt) Needed(roots ...*ir.Instr) map[ir.Value]bool {
	needed := map[ir.Value]bool{}
	var mark func(v ir.Value)
	mark = func(v ir.Value) {
		if needed[v] {
			return
		}
		needed[v] = true
		if in, ok := v.(*ir.Instr); ok {
			for operand := range in.Operands {
				mark(*operand)
			}
		}
	}
	for _, in := range roots {
		mark(in)
	}
	for _, b := range st.Body.Blocks {
		mark(b.Terminator())
	}
	return needed
}

// Effects returns the instructions that write memory.
func (st *Stmt) Effects() []*ir.Instr {
	var effects []*ir.Instr
	for _, access := range st.Accesses {
		if access.IsWrite() {
			effects = append(effects, access.Instr)
		}
	}
	return effects
}

// Sweep removes the instructions and inputs that no write needs.
// It returns how many instructions and how many accesses went.
func (st *Stmt) Sweep() (instrs, accesses int) {
	needed, before := st.Needed(st.Effects()...), len(st.Accesses)
	for _, in := range slices.Collect(st.Body.Instrs) {
		if !needed[in] {
			st.Remove(in)
			instrs++
		}
	}
	for i := len(st.Inputs) - 1; i >= 0; i-- {
		if !needed[st.Body.Params[i]] {
			st.Body.Params, st.Inputs = slices.Delete(st.Body.Params, i, i+1), slices.Delete(st.Inputs, i, i+1)
		}
	}
	return instrs, before - len(st.Accesses)
}

func (st *Stmt) freshName() string {
	taken := map[string]bool{}
	for _, p := range st.Body.Params {
		taken[p.Name] = true
	}
	for _, b := range st.Body.Blocks {
		taken[b.Name] = true
		for _, in := range b.Instrs {
			taken[in.Name] = true
		}
	}
	return unusedName("moved.", func(name string) bool { return taken[name] })
}

// unusedName returns prefix with the first number that is not taken.
func unusedName(prefix string, taken func(string) bool) string {
	for n := 0; ; n++ {
		if name := prefix + strconv.Itoa(n); !taken(name) {
			return name
		}
	}
}
