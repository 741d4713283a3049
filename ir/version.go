package ir

import (
	"regexp"
	"strconv"
	"strings"
)

const (
	lastWithTypedPointers   = 14
	firstWithOpaquePointers = 15
)

// producer matches the llvm.ident of the compilers whose version is LLVM's.
var producer = regexp.MustCompile(`(?:clang|flang|flang-new) version (\d+)`)

// guessVersion takes the latest version that the producer or an attribute gives evidence of.
// The producer alone is not enough, as a later opt may have rewritten the file.
func (m *Module) guessVersion() int {
	if m.typedPointers {
		return lastWithTypedPointers
	}
	version := firstWithOpaquePointers
	if idents := m.Node("!llvm.ident"); idents != nil && len(idents.Operands) > 0 {
		ident := m.nodeText(idents.Operands[0])
		if match := producer.FindStringSubmatch(ident); match != nil && !strings.Contains(ident, "Apple") {
			stated, _ := strconv.Atoi(match[1])
			version = max(version, stated)
		}
	}
	for name, e := range m.named {
		if strings.HasPrefix(name, "#") {
			version = max(version, versionOfAttrs(m.text(e)))
		}
	}
	for _, sym := range m.symbols {
		if header := m.headerText(sym); sym.isFunction && strings.Contains(header, "captures(") {
			return max(version, versionOfAttrs(header))
		}
	}
	return version
}

func versionOfAttrs(text string) int {
	version := 0
	for t := range lex(text).tokens {
		switch t.text {
		case "memory":
			version = max(version, 16)
		case "captures", "errnomem":
			version = max(version, 21)
		case "target_mem0", "nocreateundeforpoison":
			version = max(version, 22)
		}
	}
	return version
}

// headerText returns the text of a symbol up to its body, if it has one.
func (m *Module) headerText(sym symbol) string {
	if sym.definition != nil {
		return m.src[sym.start:sym.definition.body]
	}
	return m.text(sym.entity)
}
