package loopgen

import "strings"

// The forms of real arithmetic keep values near 1, since an infinity would hide wrong operands.
// None depends on the sign of a NaN, or converts to an integer.
func realForms() []string {
	return []string{
		"($1 + $2)", "($1 - $2)", "($1 * $2)", "($1 * $2)", "(($1 + $2) * (T)0.4)", "($1 * $2 + (T)0.1)",
		"($1 / (2 + ABS($2)))", "SQRT(ABS($1))", "FLOOR($1)", "(-$1)", "MIN($1, $2)", "($1 < $2 ? $3 : (T)0.3)",
		"($2 < SQRT($1) ? $2 : (T)0.3)",
	}
}

// The forms of integer arithmetic are unsigned, but for comparisons. One division must not be
// speculated.
func integerForms() []string {
	return []string{
		"($1 + $2)", "($1 - $2)", "($1 * $2)", "($1 ^ $2)", "($1 * 3 + $2)", "($1 >> 3)", "($1 << ($2 & 7))",
		"($1 / ($2 | 1))", "($2 & 3 ? $1 / ($2 & 3) : 5)", "MAX($1, $2)", "(T)MIN((i32)$1, (i32)$2)",
		"(T)__builtin_popcountl($1)", "(T)__builtin_rotateleft32($1, $2)", "($1 < $2 ? $3 : 7)",
	}
}

func (g *generator) anyValue(scope []int, depth int) value {
	if depth == 0 {
		return g.anyLeaf(scope)
	}
	forms := integerForms()
	if g.compute.isReal() {
		forms = realForms()
	}
	v := apply(pick(g.random, forms...))
	for _, operand := range []string{"$1", "$2", "$3"} {
		if strings.Contains(v.form, operand) {
			v.operands = append(v.operands, g.anyValue(scope, g.IntN(depth)))
		}
	}
	return v
}

func (g *generator) anyLeaf(scope []int) value {
	switch {
	case g.chance(85):
		return g.anyPlace(scope)
	case g.chance(50):
		return g.literal()
	}
	counter := of(pick(g.random, scope...))
	if g.compute.isReal() {
		return apply("($1 / 64)", value{index: &counter})
	}
	return value{index: &counter}
}

func (g *generator) literal() value {
	if g.compute.isReal() {
		return apply(pick(g.random, "(T)0", "(T)0", "(T)0.7", "(T)1"))
	}
	return apply(pick(g.random, "(T)0", "(T)0", "(T)3", "(T)-1"))
}

// accumulate folds a value into a total, mostly by adding it.
func (g *generator) accumulate(total, v value) value {
	forms := []string{"($1 - $2)", "($2 + $1)", "($1 ^ $2)", "($1 * 3 + $2)", "MAX($1, $2)", "($1 * ($2 | 1))"}
	if g.compute.isReal() {
		forms = []string{"($1 - $2)", "($2 + $1)", "($1 * (T)0.5 + $2)", "MIN($1, $2)"}
	}
	if g.chance(60) {
		forms = []string{"($1 + $2)"}
	}
	return apply(pick(g.random, forms...), total, v)
}

// combine joins the two operands of a product.
func (g *generator) combine(a, b value) value {
	switch {
	case g.chance(70):
		return apply("($1 * $2)", a, b)
	case g.compute.isReal():
		return apply(pick(g.random, "($1 + $2)", "((T)0.1 * $1 * $2)", "ABS($1 - $2)", "($1 / (2 + ABS($2)))",
			"($2 < SQRT($1 + (T)0.999) ? $2 : (T)0.3)"), a, b)
	}
	return apply(pick(g.random, "($1 + $2)", "(3 * $1 * $2)", "($1 / ($2 | 1))", "($2 & 3 ? $1 / ($2 & 3) : 5)"), a, b)
}

// damp keeps a real that is fed back from growing without bound.
func (g *generator) damp(v, by value) value {
	if g.compute.isReal() {
		return apply("($1 / (4 + ABS($2)))", v, by)
	}
	return apply("($1 * 5 + ($2 >> 1))", v, by)
}
