package loopgen

import (
	"fmt"
	"slices"
	"strings"
)

// anyPlan returns moves for the first nest, as a user might guess them. Many do not fit or are not legal, and must be refused.
func (r random) anyPlan(body []stmt) (moves []string) {
	loops := r.loopPath(body, new(0))
	if loops == nil {
		return nil
	}
	move := func(chance int, verb string, arguments ...string) {
		if r.chance(chance) {
			moves = append(moves, verb+" "+strings.Join(arguments, " "))
		}
	}
	one := func() string { return pick(r, loops...) }
	move(15, "distribute", one())
	move(8, "peel", loops[len(loops)-1], "at", one())
	move(8, pick(r, "S1", "S2")+": shift", one(), pick(r, "1", "2", "-1"))
	if len(loops) > 1 {
		two := shuffled(r, loops...)
		move(15, "skew", two[0], two[1], pick(r, "1", "1", "2", "-1"))
	}
	var tiles []string
	for _, name := range loops {
		if size := pick(r, "2", "3", "8", "16"); r.chance(20) {
			move(100, "tile", name, size)
			tiles = append(tiles, name+"/"+size)
		}
	}
	if len(loops) > 1 {
		move(40, "order", slices.Concat(tiles, shuffled(r, loops...))...)
		move(10, "sink", one())
	}
	move(70, "vectorize", one(), pick(r, "2", "4", "4", "8", "16")+pick(r, "", "", " ordered"))
	move(30, "jam", one(), pick(r, "2", "3"))
	move(10, "unroll", one(), "2")
	move(10, "parallel", one())
	move(15, pick(r, "specialize", "small"), pick(r, "p0", "p1", "p2"), "2 3", pick(r, "4", "8", "12"))
	return moves
}

// loopPath names the loops on some way down into the first nest. Count is that of the loops before them.
func (r random) loopPath(body []stmt, count *int) (path []string) {
	for _, s := range body {
		var own []string
		if _, ok := s.(loop); ok {
			*count++
			own = []string{fmt.Sprint("L", *count)}
		}
		own = append(own, r.loopPath(slices.Concat(blocks(s)...), count)...)
		if own != nil && (path == nil || path[0] != "L1" && r.chance(50)) {
			path = own
		}
	}
	return path
}

// annotation returns the attribute that gives a function in C or C++ the program's plan.
func (p *Program) annotation() string {
	if len(p.plan) == 0 {
		return ""
	}
	return fmt.Sprintf("__attribute__((annotate(\"polly-go plan 1; %s\")))\n", strings.Join(p.plan, "; "))
}
