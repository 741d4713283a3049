package ir

import (
	"fmt"
	"strconv"
	"strings"
)

// Unquote returns the bytes that a name, a "string" or a metadata !"string" stands for.
func Unquote(s string) string {
	quoted, ok := strings.CutPrefix(strings.TrimPrefix(s, "!"), `"`)
	if !ok {
		return s
	}
	s = strings.TrimSuffix(quoted, `"`)
	var out strings.Builder
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == '\\' && strings.HasPrefix(s[i+1:], `\`) {
			i++
		} else if c == '\\' && i+2 < len(s) {
			if code, err := strconv.ParseUint(s[i+1:i+3], 16, 8); err == nil {
				c = byte(code)
				i += 2
			}
		}
		out.WriteByte(c)
	}
	return out.String()
}

// Quote returns s as an LLVM string, between quotes.
func Quote(s string) string {
	out := []byte{'"'}
	for _, c := range []byte(s) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			out = fmt.Appendf(out, `\%02X`, c)
		} else {
			out = append(out, c)
		}
	}
	return string(out) + `"`
}

// Spell returns how a name is written after its % or @: in quotes only if it needs them.
func Spell(name string) string {
	for i := range len(name) {
		if !isNameByte(name[i]) || isDigit(name[0]) {
			return Quote(name)
		}
	}
	if name == "" {
		return `""`
	}
	return name
}

// canonical returns the one spelling of a name that can be written in several ways.
func canonical(spelled string) string {
	if strings.HasPrefix(spelled, `"`) {
		return Spell(Unquote(spelled))
	}
	return spelled
}

// NameValues gives a name to each numbered parameter, block and instruction of f,
// so that code can be added and removed without renumbering.
func (f *Func) NameValues() {
	taken := f.localNames()
	renamed := map[string]string{}
	rename := func(name *string, prefix string) {
		if !isNumber(*name) {
			return
		}
		fresh := prefix + *name
		for taken[fresh] {
			fresh += "_"
		}
		taken[fresh], renamed[*name], *name = true, fresh, fresh
	}
	for _, p := range f.Params {
		rename(&p.Name, "arg")
	}
	for _, b := range f.Blocks {
		rename(&b.Name, "bb")
		for _, in := range b.Instrs {
			rename(&in.Name, "v")
		}
	}
	for in := range f.Instrs {
		in.mapDebugValues(func(name string) string {
			if fresh, ok := renamed[name]; ok {
				name = fresh
			}
			return "%" + name
		})
	}
}

func (f *Func) localNames() map[string]bool {
	names := map[string]bool{}
	for _, p := range f.Params {
		names[p.Name] = true
	}
	for _, b := range f.Blocks {
		names[b.Name] = true
		for _, in := range b.Instrs {
			names[in.Name] = true
		}
	}
	return names
}

// mapDebugValues replaces the local values that the debug records and metadata arguments of in name.
func (in *Instr) mapDebugValues(ref func(name string) string) {
	replace := func(prev, t token) string {
		if namesValue(prev, t) {
			return ref(canonical(t.text[1:]))
		}
		return t.text
	}
	for i, record := range in.Records {
		in.Records[i] = replaceTokens(record, replace)
	}
	for i, arg := range in.Args {
		if isMetadata(arg) {
			in.Args[i] = &Const{Typ: arg.Type(), Text: replaceTokens(arg.Ref(), replace)}
		}
	}
}

func isMetadata(v Value) bool {
	c, ok := v.(*Const)
	return ok && c.Typ.Text == "metadata"
}
