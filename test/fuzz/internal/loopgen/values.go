package loopgen

// A formula makes a value, and calls x for each operand that it needs.
type formula func(x func() value) value

func binary(o operator) formula { return func(x func() value) value { return apply(o, x(), x()) } }
func unary(o operator) formula  { return func(x func() value) value { return apply(o, x()) } }

func times(v value, factor string) value { return apply(multiply, v, number(factor)) }

// over2 divides by at least 2.
func over2(a, b value) value { return apply(divide, a, apply(add, number("2"), apply(absolute, b))) }

// The formulas of real arithmetic keep values near 1, since an infinity would hide wrong operands.
// None depends on the sign of a NaN.
func realFormulas() []formula {
	return []formula{
		binary(add), binary(subtract), binary(multiply), binary(multiply), binary(least), unary(floor), unary(negate),
		func(x func() value) value { return times(apply(add, x(), x()), "0.4") },
		func(x func() value) value { return apply(add, apply(multiply, x(), x()), number("0.1")) },
		func(x func() value) value { return over2(x(), x()) },
		func(x func() value) value { return times(apply(nearest, times(x(), "2.5")), "0.4") },
		func(x func() value) value { return apply(root, apply(absolute, x())) },
		func(x func() value) value { return apply(choose, x(), x(), x(), number("0.3")) },
		func(x func() value) value { return belowRoot(x(), x()) },
		// A lane that is off must not divide by its zero.
		func(x func() value) value { return apply(cosine, apply(divide, x(), x())) },
		func(x func() value) value { return times(apply(divide, x(), x()), "0.01") },
	}
}

// belowRoot may set errno, and lets no NaN out.
func belowRoot(a, b value) value { return apply(choose, a, apply(root, b), a, number("0.3")) }

func integerFormulas() []formula {
	return []formula{
		binary(add), binary(subtract), binary(multiply), binary(xor), binary(shiftLeft), binary(divide), binary(divideIfAble),
		binary(greatest), binary(signedLeast), binary(rotate), binary(distance), unary(countBits),
		func(x func() value) value { return apply(add, times(x(), "3"), x()) },
		func(x func() value) value { return apply(shiftRight, x(), number("3")) },
		func(x func() value) value { return apply(choose, x(), x(), x(), number("7")) },
	}
}

// valueOf returns an expression of some depth over the given leaves.
func (g *generator) valueOf(depth int, leaf func() value) value {
	if depth == 0 {
		return leaf()
	}
	formulas := integerFormulas()
	if g.compute.isReal() {
		formulas = realFormulas()
	}
	return pick(g.random, formulas...)(func() value { return g.valueOf(g.IntN(depth), leaf) })
}

func (g *generator) anyValue(scope []int, depth int) value {
	return g.valueOf(depth, func() value { return g.anyLeaf(scope) })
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
		return apply(divide, value{index: &counter}, number("64"))
	}
	return value{index: &counter}
}

func (g *generator) literal() value {
	if g.compute.isReal() {
		return number(pick(g.random, "0", "0", "0.7", "1"))
	}
	return number(pick(g.random, "0", "0", "3", "2147483647"))
}

// accumulate folds a value into a total, mostly by adding it.
func (g *generator) accumulate(total, v value) value {
	choices := []value{apply(subtract, total, v), apply(add, v, total)}
	switch {
	case g.chance(60):
		return apply(add, total, v)
	case g.compute.isReal():
		choices = append(choices, apply(add, times(total, "0.5"), v), apply(least, total, v))
	default:
		choices = append(choices, apply(xor, total, v), apply(add, times(total, "3"), v), apply(greatest, total, v),
			apply(multiply, total, apply(or, v, number("1"))))
	}
	return pick(g.random, choices...)
}

// combine joins the two operands of a product.
func (g *generator) combine(a, b value) value {
	choices := []value{apply(add, a, b), apply(distance, a, b), apply(divide, a, b)}
	switch {
	case g.chance(65):
		return apply(multiply, a, b)
	case g.compute.isReal():
		choices = append(choices, apply(multiply, times(a, "0.1"), b), over2(a, b), belowRoot(b, apply(add, a, number("0.999"))))
	default:
		choices = append(choices, apply(multiply, times(a, "3"), b), apply(divideIfAble, a, b))
	}
	return pick(g.random, choices...)
}

// damp keeps a real that is fed back from growing without bound.
func (g *generator) damp(v, by value) value {
	if g.compute.isReal() {
		return apply(divide, v, apply(add, number("4"), apply(absolute, by)))
	}
	return apply(add, times(v, "5"), apply(shiftRight, by, number("1")))
}
