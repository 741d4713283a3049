package alias

import (
	"strings"

	"github.com/polly-go/polly-go/ir"
)

// NeverLoaded reports whether no pointer from memory can lead to what is written in an object: it is
// noalias or the function's own, and the function never stores or passes on an address in it.
func NeverLoaded(object ir.Value, users map[ir.Value][]*ir.Instr) bool {
	return local(object) && staysInRegisters(object, users, func(*ir.Instr, ir.Value) bool { return false })
}

// Uncaptured is like [NeverLoaded], but the object may be passed to functions that keep no pointer into it.
// Between such calls, only addresses that are computed from the object lead there.
func Uncaptured(m *ir.Module, object ir.Value, users map[ir.Value][]*ir.Instr) bool {
	return local(object) && staysInRegisters(object, users, func(call *ir.Instr, address ir.Value) bool {
		callee := m.Declaration(call.Callee())
		if callee == nil || len(callee.Params) != len(call.Args) || len(call.Call.Bundles) > 0 {
			return false
		}
		for i, p := range callee.Params {
			if call.Args[i] == address && !p.Attrs.Has("nocapture") && !p.Attrs.Has("captures(none)") {
				return false
			}
		}
		return true
	})
}

func staysInRegisters(address ir.Value, users map[ir.Value][]*ir.Instr, borrows func(call *ir.Instr, address ir.Value) bool) bool {
	for _, user := range users[address] {
		switch {
		case user.Op == ir.Load, user.Op == ir.Store && user.Args[0] != address, strings.HasPrefix(user.Callee(), "llvm.mem"), strings.HasPrefix(user.Callee(), "llvm.lifetime."):
		case user.Call != nil && borrows(user, address):
		case user.Op != ir.GetElementPtr && user.Op != ir.BitCast, !staysInRegisters(user, users, borrows):
			return false
		}
	}
	return true
}
