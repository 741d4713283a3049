package alias

import (
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/ir"
)

// Sealed lists the variables of a file that no unknown pointer leads to. The guard need not test their
// addresses, and must not: LLVM would take that for an escape, and compile other functions worse.
//
//	static int table[4];      only ever indexed                          a variable
//	static double *cells;     only ever set by malloc, and then indexed  an owner, and a variable too
type Sealed struct {
	// Variables are those whose address stays in registers. Of Owners, what they point at does too.
	Variables, Owners []string
}

// FindSealed looks at every function of m that names one of the file's own variables.
func FindSealed(m *ir.Module) Sealed {
	var sealed Sealed
	parsed := map[*ir.Definition]*function{}
	for _, own := range m.OwnVariables() {
		isVariable, isOwner := true, m.Variable(own.Name).Initializer == "null"
		for _, d := range own.Users {
			if _, known := parsed[d]; !known && isVariable {
				parsed[d] = read(d)
			}
			isVariable = isVariable && parsed[d] != nil && parsed[d].onlyIndexes(own.Name)
			isOwner = isOwner && isVariable && parsed[d].leavesOwner(own.Name)
		}
		if isVariable {
			sealed.Variables = append(sealed.Variables, own.Name)
		}
		if isOwner && isVariable {
			sealed.Owners = append(sealed.Owners, own.Name)
		}
	}
	return sealed
}

// A function knows the users of its values, and the instructions whose text names each global.
type function struct {
	users  map[ir.Value][]*ir.Instr
	naming map[string][]*ir.Instr
}

func read(d *ir.Definition) *function {
	f, err := d.Parse()
	if err != nil {
		return nil
	}
	naming := map[string][]*ir.Instr{}
	for in := range f.Instrs {
		for _, name := range in.Globals() {
			naming[name] = append(naming[name], in)
		}
	}
	return &function{cfg.Users(f), naming}
}

func isGlobal(v ir.Value, name string) bool {
	g, ok := v.(*ir.Global)
	return ok && g.Name == name
}

// onlyIndexes reports whether the address of a variable stays in registers.
func (f *function) onlyIndexes(name string) bool {
	return !slices.ContainsFunc(f.naming[name], func(in *ir.Instr) bool {
		addresses := 0
		for _, arg := range in.Args {
			if isGlobal(Object(arg), name) {
				if addresses++; !f.keepsInRegisters(in, arg, nil, map[*ir.Instr]bool{}) {
					return true
				}
			}
		}
		// Any other mention is in a constant or an instruction that is not understood.
		mentions := slices.DeleteFunc(in.Globals(), func(other string) bool { return other != name })
		return addresses != len(mentions) && !strings.HasPrefix(in.Callee(), "llvm.dbg.")
	})
}

// leavesOwner reports whether a variable gets only new memory, which nobody else gets.
func (f *function) leavesOwner(name string) bool {
	sets := func(in *ir.Instr) bool { return in.Op == ir.Store && isGlobal(in.Args[1], name) }
	return !slices.ContainsFunc(f.naming[name], func(in *ir.Instr) bool {
		switch {
		case in.Op == ir.Load && isGlobal(in.Args[0], name):
			return in.Typ.Kind != ir.Pointer || !f.allKeepInRegisters(in, nil, map[*ir.Instr]bool{})
		case !sets(in):
			return true
		}
		call, isCall := Object(in.Args[0]).(*ir.Instr)
		isNew := isCall && call.Call != nil && call.Call.ResultAttrs.Has("noalias")
		return in.Args[0].Ref() != "null" && (!isNew || !f.allKeepInRegisters(call, sets, map[*ir.Instr]bool{}))
	})
}

// keepsInRegisters reports whether neither in nor what follows from it stores an address, passes it on or
// makes an integer of it. Instructions that are excused may.
func (f *function) keepsInRegisters(in *ir.Instr, address ir.Value, excused func(*ir.Instr) bool, seen map[*ir.Instr]bool) bool {
	switch in.Op {
	case ir.Load, ir.ICmp:
		return true
	case ir.Store:
		return in.Args[0] != address || excused != nil && excused(in)
	case ir.GetElementPtr, ir.BitCast, ir.Phi, ir.Select:
		return f.allKeepInRegisters(in, excused, seen)
	default:
		return strings.HasPrefix(in.Callee(), "llvm.mem") || in.Callee() == "free"
	}
}

func (f *function) allKeepInRegisters(address *ir.Instr, excused func(*ir.Instr) bool, seen map[*ir.Instr]bool) bool {
	if seen[address] {
		return true
	}
	seen[address] = true
	return !slices.ContainsFunc(f.users[address], func(in *ir.Instr) bool { return !f.keepsInRegisters(in, address, excused, seen) })
}

// Apart reports whether two pointers lead to different objects because one of those is sealed.
func (s Sealed) Apart(p, q ir.Value) bool {
	x, plainX := s.objectOf(p)
	y, plainY := s.objectOf(q)
	return plainX && plainY && x != y
}

// objectOf names the sealed object that a pointer leads to, or returns "" if it leads to none. That is
// not known of a choice among pointers, nor of new memory, which may go to an owner.
func (s Sealed) objectOf(pointer ir.Value) (name string, known bool) {
	switch object := Object(pointer).(type) {
	case *ir.Param:
		return "", true
	case *ir.Global:
		if slices.Contains(s.Variables, object.Name) {
			name = object.Name
		}
		return name, true
	case *ir.Instr:
		if object.Op != ir.Load {
			return "", object.Op == ir.Alloca
		}
		if g, ok := Object(object.Args[0]).(*ir.Global); ok && slices.Contains(s.Owners, g.Name) {
			name = "*" + g.Name
		}
		return name, true
	}
	return "", false
}

// Holds reports whether a pointer leads to a sealed object.
func (s Sealed) Holds(pointer ir.Value) bool {
	name, _ := s.objectOf(pointer)
	return name != ""
}
