package ir

import "strconv"

// A Value is an operand: a [*Const], [*Global], [*Param] or [*Instr].
// Params and Instrs are compared by identity; for the others use [SameValue].
type Value interface {
	Type() *Type
	// Ref is how an operand names the value, without its type: "%x", "@g", "42".
	Ref() string
}

// SameValue reports whether a and b denote the same value.
func SameValue(a, b Value) bool {
	switch a.(type) {
	case *Const, *Global:
		return a.Ref() == b.Ref() && a.Type().Equal(b.Type())
	}
	return a == b
}

// A Const is a constant, carried as text.
type Const struct {
	Typ  *Type
	Text string
	// Expr is the operation of a constant expression (getelementptr, a cast, arithmetic), else nil.
	Expr *Instr
}

// IntConst returns the constant v of an integer type.
func IntConst(t *Type, v int64) *Const {
	if t.Bits == 1 {
		return &Const{Typ: t, Text: strconv.FormatBool(v != 0)}
	}
	return &Const{Typ: t, Text: strconv.FormatInt(v, 10)}
}

// Poison returns the poison value of t.
func Poison(t *Type) *Const { return &Const{Typ: t, Text: "poison"} }

// Zero returns the value of t whose bits are all zero.
func Zero(t *Type) *Const {
	if t.Kind == Int {
		return IntConst(t, 0)
	}
	return &Const{Typ: t, Text: "zeroinitializer"}
}

// Type implements [Value].
func (c *Const) Type() *Type { return c.Typ }

// Ref implements [Value].
func (c *Const) Ref() string { return c.Text }

// IntValue returns v as a signed number if it is an integer constant that fits. True is -1.
func IntValue(v Value) (int64, bool) {
	c, ok := v.(*Const)
	if !ok || c.Typ.Kind != Int {
		return 0, false
	}
	switch c.Text {
	case "true":
		return -1, true
	case "false", "zeroinitializer":
		return 0, true
	}
	n, err := strconv.ParseInt(c.Text, 10, 64)
	if unused := 64 - c.Typ.Bits; unused > 0 {
		n = n << unused >> unused
	}
	return n, err == nil
}

// A Global is the address of a global variable or a function.
type Global struct {
	// Name is spelled as in the source without the @, so it keeps its quotes.
	Name string
	Typ  *Type
}

// Type implements [Value].
func (g *Global) Type() *Type { return g.Typ }

// Ref implements [Value].
func (g *Global) Ref() string { return "@" + g.Name }

// A Param is a parameter of a function.
type Param struct {
	// Name is spelled as in the source without the %.
	Name  string
	Typ   *Type
	Attrs Attrs
}

// Type implements [Value].
func (p *Param) Type() *Type { return p.Typ }

// Ref implements [Value].
func (p *Param) Ref() string { return "%" + p.Name }
