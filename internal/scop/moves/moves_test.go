package moves_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/scop/looptree"
	"github.com/polly-go/polly-go/internal/scop/moves"
)

const header = "polly-go plan 1\n"

// product returns the tree L1(L2(S0) L3(L4(S1))).
func product() *looptree.Tree {
	piece := func(name string, index int, loops ...string) *looptree.Tree {
		st := &looptree.Statement{Name: name, Rank: 1, Index: index, Reads: []looptree.Read{{Name: "A0"}}}
		for _, loop := range loops {
			st.Dims = append(st.Dims, looptree.Dim{Loop: loop})
		}
		return &looptree.Tree{Piece: &looptree.Piece{Statement: st, Label: name}}
	}
	loop := func(depth int, body ...*looptree.Tree) *looptree.Tree {
		all := looptree.Sequence(body...)
		return looptree.Around(all, (&looptree.Source{Depth: depth}).NewLoop(all.Statements(), 2))
	}
	return loop(0, loop(1, piece("S0", 0, "L1", "L2")), loop(1, loop(2, piece("S1", 1, "L1", "L3", "L4"))))
}

func apply(text string) (string, error) {
	plans, err := moves.Parse(header + text)
	if err != nil {
		return "", err
	}
	tree, err := moves.Apply(product(), plans[0].Moves...)
	if err != nil {
		return "", err
	}
	return tree.String(), nil
}

func shapes() map[string]string {
	return map[string]string{
		"distribute L1":                        "L1(L2(S0)) L1(L3(L4(S1)))",
		"distribute L1 S1 | S0":                "L1(L3(L4(S1))) L1(L2(S0))",
		"order L4 L3":                          "L1(L2(S0) L4(L3(S1)))",
		"order L3 L1":                          "L1(L2(S0)) L3(L1(L4(S1)))",
		"fuse L2 L4":                           "L1(L2(S0 L3(S1)))",
		"sink L1":                              "L2(L1(S0)) L3(L4(L1(S1)))",
		"tile L3 8, L4 4\norder L4/4 L3/8":     "L1(L2(S0) L4/4(L3/8(L3(L4(S1)))))",
		"tile S0(L2+L1) S1(L4+2*L1-1) 8":       "L2/8(L1(L2(S0) L3(L4(S1))))",
		"tile S0(L1+@1) S1(L4+L1) 8":           "L1/8(L1(L2(S0) L3(L4(S1))))",
		"S1: split L4 at L3 into before after": "L1(L2(S0) L3(L4(S1.before S1.after)))",
	}
}

func TestMovesRewriteTheTree(t *testing.T) {
	for text, want := range shapes() {
		if got, err := apply(text); got != want {
			t.Errorf("%s: got %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestAPlanReadsBackAsItIsWritten(t *testing.T) {
	for text := range shapes() {
		text = header + "file a%2Bb\nfunction f\nnest 2\nshape L1(S0)\n# why\nprivatize A1\n" + text + "\njam L1 2, L2 4\npack A0 at L1\n"
		if plans, err := moves.Parse(text); err != nil || plans[0].String() != text {
			t.Errorf("got %v, %v from\n%s", plans, err, text)
		}
	}
}

func TestFaultsAreExplained(t *testing.T) {
	for text, want := range map[string]string{
		"tile L1":            "2:8: expected a number",
		"jam L1 2\n twist":   `3:2: expected a move, not "twist"`,
		"vectorize L1 0":     `2:14: expected a number from 1 to 256, not "0"`,
		"polly-go plan 2":    `2:15: expected version 1, not "2"`,
		"order L2 L4":        "'order L2 L4': no statement lies in L2 and L4",
		"S7: sink L1":        "there is no statement S7",
		"tile S0(L1+@2) 8":   "S0 has no subscript 2",
		"order L1 L1":        "a loop is listed twice",
		"pack A9 at L1":      "there is no read A9 in L1",
		"distribute L1 S0":   "S1 is among them, but in no group",
		"skew L1 L3 1 # why": "L1 holds statements that L3 does not",
	} {
		if _, err := apply(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestNoPlanLosesAStatement(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(words string) string {
		all := strings.Split(words, ",")
		return all[random.IntN(len(all))]
	}
	applied := 0
	for range 4000 {
		text := ""
		for range 1 + random.IntN(4) {
			text += pick(",,S0: ,S1: ") + pick("distribute @,distribute S1 | S0,fuse @ @,order @ @,sink @,shift @ 1,skew @ @ 1,"+
				"tile @ 4,tile @ @+1 4,peel @ at @,split @ at @ into before inside after,jam @ 2,fuse (),tile + 1") + ";"
		}
		for strings.Contains(text, "@") {
			text = strings.Replace(text, "@", pick("L1,L1,L2,L3,L4,L1/4"), 1)
		}
		if shape, err := apply(text); err == nil {
			if applied++; !strings.Contains(shape, "S0") || !strings.Contains(shape, "S1") {
				t.Errorf("%s gives %s", text, shape)
			}
		}
	}
	if applied < 200 {
		t.Errorf("only %d plans fit", applied)
	}
}
