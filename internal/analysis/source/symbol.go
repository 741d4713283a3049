package source

import (
	"cmp"
	"regexp"

	"github.com/ianlancetaylor/demangle"
)

// flangSymbol matches _QMmoduleFhostPprocedure, and the like for a variable.
var flangSymbol = regexp.MustCompile(`^_Q(?:[MSF][a-z0-9_]*)*(?:P|EC?)([a-z][a-z0-9_]*)$`)

// Demangle returns what the source calls a function or a variable, without types.
func Demangle(symbol string) string {
	if match := flangSymbol.FindStringSubmatch(symbol); match != nil {
		return match[1]
	}
	if symbol == "_QQmain" {
		return "main"
	}
	const maxLengthLog2 = 12
	return cmp.Or(demangle.Filter(symbol, demangle.NoParams, demangle.NoTemplateParams, demangle.NoEnclosingParams,
		demangle.NoClones, demangle.MaxLength(maxLengthLog2)), symbol)
}
