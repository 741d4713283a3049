package scev

import (
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/ir"
)

// A Class is a set of values that are equal and fixed while the region runs, provided that the region
// does not overwrite what their loads read.
type Class struct {
	// Value stands for them all. Outside says that it is defined before the region.
	Value   ir.Value
	Outside bool
	// Available says that Value is a load before the region, whose memory is unchanged when it starts.
	Available bool
	// Members are those in the region, in reverse post-order.
	Members []*ir.Instr
	// Loads are the classes of the region's loads that the members depend on, this one included.
	Loads []*Class
	// Recipe is set if the function does not have the value yet. Its instructions compute it, and
	// belong at the end of the block that they name.
	Recipe []*ir.Instr
	id     int
}

// Leader returns the first member that is no PHI, or nil.
func (c *Class) Leader() *ir.Instr {
	if i := slices.IndexFunc(c.Members, func(in *ir.Instr) bool { return in.Op != ir.Phi }); i >= 0 {
		return c.Members[i]
	}
	return nil
}

// maxLookBack bounds how many instructions before the region are looked into, so that many regions
// in one function take linear time.
const maxLookBack = 400

// visible reports whether the operands of an instruction before the region may be used.
func (e *Evolution) visible(in *ir.Instr) bool {
	if !e.seenBefore[in] && len(e.seenBefore) < maxLookBack && !e.Claimed[in.Block] {
		e.seenBefore[in] = true
	}
	return e.seenBefore[in]
}

// Inside reports whether v is an instruction of the region.
func (e *Evolution) Inside(v ir.Value) bool {
	in, ok := v.(*ir.Instr)
	return ok && e.blocks[in.Block]
}

func (e *Evolution) findClasses() {
	e.findAvailableLoads()
	for _, b := range e.Region.Blocks {
		for _, in := range b.Instrs {
			if class := e.ClassOf(in); class != nil {
				class.Members = append(class.Members, in)
			}
		}
	}
}

// findAvailableLoads numbers the loads before the region whose memory is unchanged when it starts.
func (e *Evolution) findAvailableLoads() {
	var loads, stores []*ir.Instr
	m := e.Func.Module
scan:
	for b, budget := e.Region.Entry, maxLookBack; !e.Claimed[b]; b = e.Func.Preds(b)[0] {
		for _, in := range slices.Backward(b.Instrs) {
			kind := effect.Of(m, in)
			changes := func(store *ir.Instr) bool { return !alias.DistinctObjects(m, store.Args[1], in.Args[0]) }
			switch budget--; {
			case budget == 0, effect.Intrinsic(in) == "lifetime.end":
				break scan
			case kind == effect.Store:
				stores = append(stores, in)
			case kind == effect.Load && !slices.ContainsFunc(stores, changes):
				loads = append(loads, in)
			case kind.Writes() && (!effect.ManagesStorage(m, in) || !effect.Allocates(m, in)):
				break scan
			}
		}
		if len(e.Func.Preds(b)) != 1 {
			break
		}
	}
	for _, load := range slices.Backward(loads) {
		key, _ := e.loadKey(load)
		e.classes[load] = e.numbered(key, load)
		e.classes[load].Available = true
	}
}

// ClassOf returns the class of v, or nil if v may change while the region runs.
func (e *Evolution) ClassOf(v ir.Value) *Class {
	class, ok := e.classes[v]
	if !ok {
		e.classes[v] = nil
		class = e.classify(v)
		e.classes[v] = class
	}
	return class
}

func (e *Evolution) numbered(key string, v ir.Value) *Class {
	if e.numbers[key] == nil {
		e.numbers[key] = &Class{Value: v, Outside: !e.Inside(v), id: len(e.numbers)}
	}
	return e.numbers[key]
}

func (e *Evolution) classify(v ir.Value) *Class {
	in, ok := v.(*ir.Instr)
	if !ok {
		return e.numbered(v.Type().Text+" "+v.Ref(), v)
	}
	kind := effect.Of(e.Func.Module, in)
	if !e.Inside(in) {
		if kind != effect.Pure || !effect.Speculatable(in) || in.Op == ir.Freeze || !e.visible(in) {
			return e.numbered(in.Ref(), in)
		}
		return e.classifyOperation(in)
	}
	switch {
	case in.Typ.Kind == ir.Void, in.Op == ir.Invoke, e.Varying[in]:
		return nil
	case e.Local[in]:
		return e.numbered(in.Ref(), in)
	case e.Lengths[in] != "":
		class := e.numbered("length "+e.Lengths[in], in)
		class.Loads = []*Class{class}
		return class
	case in.Op == ir.Phi:
		return e.classifyPhi(in)
	case kind == effect.Load:
		return e.classifyLoad(in)
	case kind == effect.Pure:
		return e.classifyOperation(in)
	}
	return nil
}

func (e *Evolution) classifyOperation(in *ir.Instr) *Class {
	var operands []int
	var loads Premises
	for v := range in.Operands {
		operand := e.ClassOf(*v)
		if operand == nil {
			return nil
		}
		operands = append(operands, operand.id)
		loads = loads.with(Premises{Loads: operand.Loads})
	}
	key := fmt.Sprint(in.Op, in.Typ, in.Flags, in.Pred, in.Indices, operands)
	if in.Elem != nil {
		key += in.Elem.Text
	}
	class := e.numbered(key, in)
	if e.Inside(in) {
		class.Loads = loads.Loads
	}
	return class
}

func (e *Evolution) loadKey(load *ir.Instr) (string, *Class) {
	address := e.ClassOf(load.Args[0])
	if address == nil {
		return "", nil
	}
	base, offset := alias.Strip(e.Func.Module.Layout, load.Args[0])
	return fmt.Sprint("load ", load.Typ, e.ClassOf(base).id, offset), address
}

func (e *Evolution) classifyLoad(load *ir.Instr) *Class {
	key, address := e.loadKey(load)
	if address == nil {
		return nil
	}
	class := e.numbered(key, load)
	class.Loads = Premises{Loads: class.Loads}.with(Premises{Loads: address.Loads}, Premises{Loads: []*Class{class}}).Loads
	return class
}

// classifyPhi recognizes what LLVM makes of a value that it reloads after each store: a web of PHIs
// whose other inputs all load one address.
func (e *Evolution) classifyPhi(phi *ir.Instr) *Class {
	var class *Class
	web := []*ir.Instr{phi}
	for i := 0; i < len(web); i++ {
		for k := range web[i].Args {
			in, _ := unfolded(web[i], k).(*ir.Instr)
			switch {
			case in == nil, len(web) > maxWeb:
				return nil
			case in.Op == ir.Phi && e.Inside(in):
				if !slices.Contains(web, in) {
					web = append(web, in)
				}
			case e.ClassOf(in) == nil, class != nil && e.ClassOf(in) != class:
				return nil
			default:
				class = e.ClassOf(in)
			}
		}
	}
	return class
}

// unfolded returns an input of a PHI, or for a constant, the value that its edge shows to equal it.
func unfolded(phi *ir.Instr, input int) ir.Value {
	v, branch := phi.Args[input], phi.Targets[input].Terminator()
	if _, constant := v.(*ir.Const); !constant || branch.Op != ir.Br || len(branch.Targets) != 2 || branch.Targets[1] == phi.Block {
		return v
	}
	if test, ok := branch.Args[0].(*ir.Instr); ok && test.Op == ir.ICmp && test.Pred == "eq" && ir.SameValue(test.Args[1], v) {
		return test.Args[0]
	}
	return v
}

// maxWeb bounds the PHIs that are followed from one.
const maxWeb = 16
