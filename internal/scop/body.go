package scop

import (
	"slices"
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
