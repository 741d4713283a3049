package alias

import (
	"strings"

	"github.com/polly-go/polly-go/ir"
)

// NeverLoaded reports whether no pointer from memory can lead to what is written in an object: it is
// noalias or the function's own, and the function never stores or passes on an address in it.
func NeverLoaded(object ir.Value, users map[ir.Value][]*ir.Instr) bool {
	return local(object) && staysInRegisters(object, users)
}

func staysInRegisters(address ir.Value, users map[ir.Value][]*ir.Instr) bool {
	for _, user := range users[address] {
		switch {
		case user.Op == ir.Load, user.Op == ir.Store && user.Args[0] != address, strings.HasPrefix(user.Callee(), "llvm.mem"), strings.HasPrefix(user.Callee(), "llvm.lifetime."):
		case user.Op != ir.GetElementPtr && user.Op != ir.BitCast, !staysInRegisters(user, users):
			return false
		}
	}
	return true
}
