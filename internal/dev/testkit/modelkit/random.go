package modelkit

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Random returns kernels that are thick with scalars, copies and reused cells. The seed decides all.
func Random(seed uint64, count int) []Kernel {
	kernels := make([]Kernel, count)
	for i := range kernels {
		g := generator{rng: rand.New(rand.NewPCG(seed, uint64(i)))}
		body := "T s = 1, t = x[2], u = 0;\n" + g.loop(nil)
		if g.rng.IntN(3) == 0 {
			body += g.statement(nil)
		}
		kernels[i] = Kernel{fmt.Sprintf("random_%d_%d", seed, i), body + g.pick("", "", "return s;", "return t + u;")}
	}
	return kernels
}

type generator struct{ rng *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.rng.IntN(len(choices))] }

// loop returns a loop inside those whose counters are given.
func (g generator) loop(outer []string) string {
	i := string(rune('i' + len(outer)))
	low, high := g.pick("0", "0", "0", "1"), g.pick("n", "m")
	if len(outer) > 0 && g.rng.IntN(4) == 0 {
		high = g.pick(outer...)
	}
	header := fmt.Sprintf("for (int %s = %s; %[1]s < %[3]s; %[1]s++)", i, low, high)
	if g.rng.IntN(8) == 0 {
		header = fmt.Sprintf("for (int %s = %s - 1; %[1]s >= %[3]s; %[1]s--)", i, high, low)
	}
	return header + " {\n" + g.block(append(outer[:len(outer):len(outer)], i)) + "}\n"
}

func (g generator) block(counters []string) string {
	var block strings.Builder
	for range 1 + g.rng.IntN(3) {
		block.WriteString(g.statement(counters))
	}
	return block.String()
}

func (g generator) statement(counters []string) string {
	scalar, element := g.pick("s", "t", "u"), g.element(counters)
	nested := func() string {
		if len(counters) < 3 {
			return g.loop(counters)
		}
		return g.assignment(counters)
	}
	switch choice := g.rng.IntN(12); {
	case choice < 2 && len(counters) < 3:
		return nested()
	case (choice == 2 || choice == 6) && len(counters) < 3:
		// An accumulator, which may or may not fit the element that it ends in.
		k := string(rune('i' + len(counters)))
		inner := append(counters[:len(counters):len(counters)], k)
		cell := g.pick(scalar, scalar, g.element(counters))
		bound := g.pick(append(counters[:len(counters):len(counters)], "m")...)
		loop := fmt.Sprintf("for (int %s = 0; %[1]s < %s; %[1]s++) %[3]s = %[3]s * 3 + %s;\n", k, bound, cell, g.element(inner))
		return fmt.Sprintf("%s = %s;\n%s%s %s %[1]s;\n", cell, g.pick("0", element), loop, element, g.pick("=", "=", "+="))
	case choice == 3:
		return fmt.Sprintf("%s = %s;\n%s%[2]s = %[1]s;\n", scalar, element, g.pick(g.assignment(counters), nested()))
	case choice == 4 && len(counters) > 0:
		return fmt.Sprintf("if (%s %s %s) %s", g.pick(counters...), g.pick("<", "==", ">"), g.pick("2", "m - 1", counters[0]), g.assignment(counters))
	case choice == 5:
		return fmt.Sprintf("if (%s & 4) %s", g.operand(counters), g.assignment(counters))
	}
	return g.assignment(counters)
}

func (g generator) assignment(counters []string) string {
	value := g.operand(counters)
	switch g.rng.IntN(6) {
	case 0:
		value = g.pick("0", "7")
	case 1, 2:
		value += " * 5 + " + g.operand(counters)
	case 3:
		value += " ^ " + g.index(counters)
	}
	return fmt.Sprintf("%s %s %s;\n", g.operand(counters), g.pick("=", "=", "+="), value)
}

func (g generator) operand(counters []string) string {
	if g.rng.IntN(3) == 0 {
		return g.pick("s", "t", "u")
	}
	return g.element(counters)
}

func (g generator) element(counters []string) string {
	if g.rng.IntN(2) == 0 {
		return fmt.Sprintf("%s[%s]", g.pick("x", "x", "y"), g.index(counters))
	}
	return fmt.Sprintf("%s[%s][%s]", g.pick("a", "a", "b"), g.index(counters[:(len(counters)+1)/2]), g.index(counters))
}

func (g generator) index(counters []string) string {
	if len(counters) == 0 || g.rng.IntN(6) == 0 {
		return g.pick("0", "2")
	}
	return "(" + g.pick(counters[len(counters)-1], g.pick(counters...)) + g.pick("", "", "", "", " - 1", " + 1") + ")"
}
