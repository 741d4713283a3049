package ir

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// String returns f as LLVM text, without a final line break.
func (f *Func) String() string {
	var out strings.Builder
	out.WriteString(f.header())
	if len(f.Blocks) == 0 {
		return out.String()
	}
	out.WriteString(" {")
	var names map[string]bool
	for _, b := range f.Blocks {
		out.WriteString("\n" + b.Name + ":\n")
		for _, in := range b.Instrs {
			if len(in.Records) > 0 || slices.ContainsFunc(in.Args, isMetadata) {
				if names == nil {
					names = f.localNames()
				}
				in = in.withDebugValuesAmong(names)
			}
			for _, record := range in.Records {
				out.WriteString("    " + record + "\n")
			}
			out.WriteString("  " + in.String() + "\n")
		}
	}
	return out.String() + "}"
}

// withDebugValuesAmong returns a copy of in whose debug information names no other values.
func (in *Instr) withDebugValuesAmong(names map[string]bool) *Instr {
	c := in.Clone()
	c.Records = slices.Clone(in.Records)
	c.mapDebugValues(func(name string) string {
		if names[name] {
			return "%" + name
		}
		return "undef"
	})
	return c
}

// words joins the parts that are not empty.
func words(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), " ")
}

func (a Attrs) String() string { return strings.Join(a, " ") }

func (a Attachment) String() string { return "!" + a.Kind + " " + a.Node }

func (f *Func) header() string {
	var params, meta []string
	for _, p := range f.Params {
		name := ""
		if p.Name != "" {
			name = p.Ref()
		}
		params = append(params, words(p.Typ.Text, p.Attrs.String(), name))
	}
	if f.Variadic {
		params = append(params, "...")
	}
	for _, m := range f.Meta {
		meta = append(meta, m.String())
	}
	attrs := slices.Clone(f.Attrs)
	slices.SortStableFunc(attrs, func(a, b string) int { return cmp.Compare(placeInHeader(a), placeInHeader(b)) })
	signature := words(f.Prefix.String(), f.Result.Text, "@"+f.Name+"("+strings.Join(params, ", ")+")", attrs.String())
	if len(f.Blocks) == 0 {
		return words("declare", words(meta...), signature)
	}
	return words("define", signature, words(meta...))
}

// placeInHeader ranks what follows the parameters in the order that the grammar demands.
func placeInHeader(attr string) int {
	switch lex(attr).next().text {
	case "unnamed_addr", "local_unnamed_addr", "addrspace":
		return -1
	case "section", "partition", "comdat", "align", "prefalign", "gc", "prefix", "prologue", "personality":
		return 1
	}
	return 0
}

// String returns in as LLVM text, without its debug records.
func (in *Instr) String() string {
	text := in.operation()
	if in.Name != "" {
		text = in.Ref() + " = " + text
	}
	for _, m := range in.Meta {
		text += ", " + m.String()
	}
	return text
}

func typedRefs(values ...Value) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = v.Type().Text + " " + v.Ref()
	}
	return strings.Join(texts, ", ")
}

func labelRef(b *Block) string { return "label %" + b.Name }

func (in *Instr) operation() string {
	switch {
	case in.Opaque != nil:
		return in.Opaque.fill(in)
	case in.Call != nil:
		return in.call()
	}
	return words(string(in.Op), in.Flags.String(), in.Pred, in.operandText())
}

func (in *Instr) operandText() string {
	switch op := in.Op; {
	case op.IsBinary() || op == ICmp || op == FCmp:
		return typedRefs(in.Args[0]) + ", " + in.Args[1].Ref()
	case op.IsCast():
		return typedRefs(in.Args...) + " to " + in.Typ.Text
	case op.IsTerminator():
		return in.terminatorOperands()
	case op == Alloca || op == Load || op == Store:
		return in.memoryOperands()
	case op == GetElementPtr:
		return in.Elem.Text + ", " + typedRefs(in.Args...)
	case op == Phi:
		pairs := make([]string, len(in.Args))
		for i, arg := range in.Args {
			pairs[i] = "[ " + arg.Ref() + ", %" + in.Targets[i].Name + " ]"
		}
		return in.Typ.Text + " " + strings.Join(pairs, ", ")
	}
	text := typedRefs(in.Args...)
	for _, index := range in.Indices {
		text += ", " + strconv.FormatInt(index, 10)
	}
	return text
}

func (in *Instr) terminatorOperands() string {
	switch {
	case in.Op == Ret && len(in.Args) == 0:
		return "void"
	case in.Op == Br && len(in.Args) == 0:
		return labelRef(in.Targets[0])
	case in.Op == Br:
		return typedRefs(in.Args...) + ", " + labelRef(in.Targets[0]) + ", " + labelRef(in.Targets[1])
	case in.Op == Switch:
		lines := []string{typedRefs(in.Args[0]) + ", " + labelRef(in.Targets[0]) + " ["}
		for i := 1; i < len(in.Args); i++ {
			lines = append(lines, "    "+typedRefs(in.Args[i])+", "+labelRef(in.Targets[i]))
		}
		return strings.Join(lines, "\n") + "\n  ]"
	}
	return typedRefs(in.Args...)
}

func (in *Instr) memoryOperands() string {
	var parts []string
	switch in.Op {
	case Alloca:
		parts = append(parts, in.Elem.Text)
	case Load:
		parts = append(parts, in.Typ.Text)
	}
	if len(in.Args) > 0 {
		parts = append(parts, words(typedRefs(in.Args...), in.Ordering))
	}
	if in.Align != 0 {
		parts = append(parts, "align "+strconv.FormatInt(in.Align, 10))
	}
	if in.Op == Alloca && in.Typ.AddrSpace != 0 {
		parts = append(parts, fmt.Sprintf("addrspace(%d)", in.Typ.AddrSpace))
	}
	return strings.Join(parts, ", ")
}

func (in *Instr) call() string {
	site := in.Call
	args := make([]string, len(in.Args))
	for i, arg := range in.Args {
		var attrs Attrs
		if i < len(site.ArgAttrs) {
			attrs = site.ArgAttrs[i]
		}
		args[i] = words(arg.Type().Text, attrs.String(), arg.Ref())
	}
	text := words(site.Tail, string(in.Op), in.Flags.String(), site.ResultAttrs.String(),
		cmp.Or(site.Signature, in.Typ).Text, site.Callee.Ref()+"("+strings.Join(args, ", ")+")", site.Attrs.String())
	if len(site.Bundles) > 0 {
		bundles := make([]string, len(site.Bundles))
		for i, b := range site.Bundles {
			bundles[i] = Quote(b.Tag) + "(" + typedRefs(b.Args...) + ")"
		}
		text += " [ " + strings.Join(bundles, ", ") + " ]"
	}
	if in.Op == Invoke {
		text += " to " + labelRef(in.Targets[0]) + " unwind " + labelRef(in.Targets[1])
	}
	return text
}
