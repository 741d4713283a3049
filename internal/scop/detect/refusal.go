package detect

import (
	"fmt"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/source"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/ir"
)

// The reasons for which a loop nest is not modelled.
const (
	OptNone      remark.Reason = "optnone"
	StrictFP     remark.Reason = "strict-fp"
	Volatile     remark.Reason = "volatile"
	Atomic       remark.Reason = "atomic"
	Convergent   remark.Reason = "convergent"
	Irreducible  remark.Reason = "irreducible"
	Call         remark.Reason = "call"
	Instruction  remark.Reason = "instruction"
	LoopBound    remark.Reason = "loop-bound"
	NoRegion     remark.Reason = "no-region"
	ErrorExit    remark.Reason = "error-exit"
	VariantBase  remark.Reason = "variant-base"
	InnerBetter  remark.Reason = "inner-nest"
	UnsafeLoad   remark.Reason = "unsafe-load"
	Unbounded    remark.Reason = "unbounded-access"
	Shapeless    remark.Reason = "array-shape"
	NeverHolds   remark.Reason = "guard-never-holds"
	TooComplex   remark.Reason = "too-complex"
	NothingToRun remark.Reason = "no-statements"
)

// help says what would let a nest be modelled.
func help(reason remark.Reason) string {
	return map[remark.Reason]string{
		OptNone:          "compile with -O1 or higher, and without the optnone attribute",
		StrictFP:         "keep FENV_ACCESS and -ffp-model=strict to the code that needs them",
		Volatile:         "copy the value to a plain variable outside the loop",
		Atomic:           "accumulate in a plain variable, and update the atomic one after the loop",
		Convergent:       "move the call out of the loop",
		Irreducible:      "remove the jump into the middle of the loop",
		Call:             "let the function be inlined, declare it const or pure, or move the call out of the loop",
		Instruction:      "move it out of the loop",
		LoopBound:        "count in constant steps up to a bound that the loop does not change",
		NoRegion:         "give the loop one way out, or split it into smaller loops",
		ErrorExit:        "check the data before the loop, or after it",
		VariantBase:      "index one array that stays the same throughout the nest",
		InnerBetter:      "move the test into the innermost loop, or out of the nest",
		UnsafeLoad:       "read the size or pointer into a local variable before the loop",
		Unbounded:        "declare the pointers restrict, or bound the subscript with a mask",
		Shapeless:        "index the array with the same row length throughout the nest",
		NeverHolds:       "keep subscripts inside their rows, and use counters that cannot wrap around",
		TooComplex:       "split the nest, or give it fewer conditions and arrays",
		NothingToRun:     "remove the loop",
		remark.OverQuota: "split the nest, or give it fewer conditions and arrays",
	}[reason]
}

// A Refusal says why a region cannot be modelled. It is a normal outcome.
type Refusal struct {
	Reason remark.Reason
	// At is the offending instruction, or nil.
	At *ir.Instr
	// Detail says what was found, in the user's terms.
	Detail string
}

// Refuse returns a refusal whose detail is formatted as by [fmt.Sprintf].
func Refuse(reason remark.Reason, at *ir.Instr, format string, args ...any) *Refusal {
	return &Refusal{reason, at, fmt.Sprintf(format, args...)}
}

func (r *Refusal) Error() string { return r.Detail }

// Remark tells the user about the refusal of the nest that l heads. Unless the whole nest stays
// as it was, it is no rejection.
func (r *Refusal) Remark(m *ir.Module, l *cfg.Loop, whole bool) remark.Remark {
	message := r.Detail
	if r.At != nil {
		if at := source.Location(m, r.At); at.File != "" {
			message += fmt.Sprintf(" (line %d)", at.Line)
		} else if at.IRLine > 0 {
			message += fmt.Sprintf(" (IR line %d)", at.IRLine)
		}
	}
	if !whole {
		message = remark.OnlyInner + message
	}
	where := remark.Location{}
	if l != nil {
		where = source.LoopLocation(m, l)
	} else if r.At != nil {
		where = source.Location(m, r.At)
	}
	return remark.Remark{Kind: remark.Missed, Location: where, Reason: r.Reason, Message: message, Help: help(r.Reason), Rejection: whole}
}
