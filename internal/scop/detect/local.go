package detect

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/analysis/flow"
	"github.com/polly-go/polly-go/internal/analysis/fortran"
	"github.com/polly-go/polly-go/ir"
)

// localStorage finds the arrays that a region allocates, uses and gives up by itself, such as a
// variable-length array or a temporary from malloc. New code keeps them in storage of its own.
type localStorage struct {
	*Finder
	region  flow.Region
	objects map[ir.Value]bool
}

func (l localStorage) inside(v ir.Value) bool {
	in, ok := v.(*ir.Instr)
	return ok && slices.Contains(l.region.Blocks, in.Block)
}

// manages reports whether in does nothing but begin or end the life of such arrays. It must be asked
// in the order of the code.
func (l localStorage) manages(in *ir.Instr) bool {
	m := l.Func.Module
	switch {
	case !effect.ManagesStorage(m, in):
		return false
	case effect.Intrinsic(in) == "stacksave":
		return all(l.Users[in], func(user *ir.Instr) bool {
			return l.Func.Doomed(user.Block) || l.inside(user) && effect.Intrinsic(user) == "stackrestore"
		})
	case effect.Intrinsic(in) == "stackrestore":
		return l.inside(in.Args[0])
	case effect.Frees(m, in):
		return l.objects[in.Args[0]]
	}
	frees, contained := l.follow(in, in)
	if contained && (in.Op == ir.Alloca || len(frees) == 1 && l.Func.Follows(frees[0].Block, in.Block)) {
		l.objects[in] = true
	}
	return l.objects[in]
}

// follow reports whether only loads and stores of the region use an address in the object, and lists what frees it.
func (l localStorage) follow(object, address *ir.Instr) (frees []*ir.Instr, contained bool) {
	m := l.Func.Module
	for _, user := range l.Users[address] {
		kind := effect.Of(m, user)
		switch {
		case l.Func.Doomed(user.Block), l.inside(user) && assignsArray(user.Block) && l.optional(user.Block, l.region):
		case !l.inside(user):
			return nil, false
		case user.Op == ir.GetElementPtr, user.Op == ir.BitCast:
			if more, ok := l.follow(object, user); !ok || more != nil {
				return nil, false
			}
		case effect.Frees(m, user):
			frees = append(frees, user)
		case user.Op == ir.ICmp && address == object && user.Args[1].Ref() == "null" && (user.Pred == "eq" || user.Pred == "ne"):
			if !all(l.Users[user], func(in *ir.Instr) bool { return in.Op == ir.Br }) {
				return nil, false
			}
		case kind == effect.Store && user.Args[0] == address,
			!slices.Contains([]effect.Kind{effect.Load, effect.Store, effect.Fill, effect.Copy, effect.Marker}, kind) && !l.describes(user):
			return nil, false
		}
	}
	return frees, true
}

// describes reports whether in is the unused rest of a descriptor.
func (l localStorage) describes(in *ir.Instr) bool {
	return in.Op == ir.InsertValue && all(l.Users[in], l.describes)
}

// assignsArray reports whether b has flang's runtime assign an array, which it does only if a plain copy will not do.
func assignsArray(b *ir.Block) bool {
	return slices.ContainsFunc(b.Instrs, func(in *ir.Instr) bool { return in.Callee() == fortran.Assign })
}
