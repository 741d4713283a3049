package ir

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"
)

// A Layout says how the target stores values. Sizes and alignments are in bytes.
type Layout struct {
	BigEndian bool
	// pointers is by address space; aligns is by a letter (i, f or v) and a width in bits.
	pointers map[int]pointerLayout
	aligns   map[scalarClass]int64
}

type pointerLayout struct {
	bits  int
	align int64
}

type scalarClass struct {
	letter byte
	bits   int
}

// The defaults are LLVM's. A module with no layout gets that of its compiler, which is most likely a 64-bit one.
const (
	defaultLayout = "p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32"
	absentLayout  = "i64:64-i128:128"
)

func parseLayout(text string) (*Layout, error) {
	if text == "" {
		text = absentLayout
	}
	l := &Layout{pointers: map[int]pointerLayout{}, aligns: map[scalarClass]int64{}}
	for spec := range strings.SplitSeq(defaultLayout+"-"+text, "-") {
		l.BigEndian = l.BigEndian || spec == "E"
		if spec != "" && strings.Contains("pifv", spec[:1]) && !l.add(spec) {
			return nil, fmt.Errorf("the data layout has a malformed part, %q", spec)
		}
	}
	return l, nil
}

// add records p[SPACE]:BITS:ALIGN, or i, f or v with BITS:ALIGN.
func (l *Layout) add(spec string) bool {
	var numbers []int
	for field := range strings.SplitSeq("0"+strings.TrimLeft(spec[1:], "ue"), ":") {
		n, err := strconv.ParseUint(field, 10, 24)
		if err != nil {
			return false
		}
		numbers = append(numbers, int(n))
	}
	switch {
	case spec[0] == 'p' && len(numbers) >= 3 && numbers[1] > 0 && numbers[2] >= 8:
		l.pointers[numbers[0]] = pointerLayout{numbers[1], int64(numbers[2] / 8)}
	case spec[0] != 'p' && len(numbers) >= 2 && numbers[1] >= 8:
		l.aligns[scalarClass{spec[0], numbers[0]}] = int64(numbers[1] / 8)
	default:
		return false
	}
	return true
}

func (l *Layout) pointer(addrSpace int) pointerLayout {
	if p, ok := l.pointers[addrSpace]; ok {
		return p
	}
	return l.pointers[0]
}

// PointerBits returns the width of a pointer in the default address space, and so of size_t.
func (l *Layout) PointerBits() int { return l.pointers[0].bits }

// BitsOf returns the width of an integer, a float, a pointer or a vector; it is 0 for other types.
func (l *Layout) BitsOf(t *Type) int64 {
	switch t.Kind {
	case Pointer:
		return int64(l.pointer(t.AddrSpace).bits)
	case Vector:
		return t.Len * l.BitsOf(t.Elem)
	}
	return int64(t.Bits)
}

// SizeOf returns the distance between two elements of type t in an array. It is 0 if t has no fixed size.
func (l *Layout) SizeOf(t *Type) int64 {
	size, _ := l.measure(t)
	return size
}

// AlignOf returns the alignment that the ABI gives t.
func (l *Layout) AlignOf(t *Type) int64 {
	_, align := l.measure(t)
	return align
}

// FieldOffset returns where a field starts in the struct t.
func (l *Layout) FieldOffset(t *Type, field int) int64 {
	offset, _ := l.place(t, field)
	return offset
}

func (l *Layout) measure(t *Type) (size, align int64) {
	size, align = (l.BitsOf(t)+7)/8, 1
	switch t.Kind {
	case Int:
		align = l.intAlign(t.Bits)
	case Float:
		align = l.statedOrNaturalAlign('f', l.BitsOf(t))
	case Vector:
		align = l.statedOrNaturalAlign('v', l.BitsOf(t))
	case Pointer:
		align = l.pointer(t.AddrSpace).align
	case Array:
		size, align = l.measure(t.Elem)
		size *= t.Len
	case Struct:
		size, align = l.place(t, len(t.Fields))
	}
	return roundUp(size, align), align
}

// place returns where a field of a struct starts, and the largest alignment up to that field.
func (l *Layout) place(t *Type, field int) (offset, most int64) {
	most = 1
	for i, f := range t.Fields {
		size, align := l.measure(f)
		if !t.Packed {
			offset, most = roundUp(offset, align), max(most, align)
		}
		if i == field {
			break
		}
		offset += size
	}
	return offset, most
}

// intAlign follows the narrowest stated integer that is wide enough, or else the widest.
func (l *Layout) intAlign(width int) int64 {
	if align, stated := l.aligns[scalarClass{'i', width}]; stated {
		return align
	}
	best := 0
	for class := range l.aligns {
		if class.letter == 'i' && (best < width && class.bits > best || width <= class.bits && class.bits < best) {
			best = class.bits
		}
	}
	return l.aligns[scalarClass{'i', best}]
}

func (l *Layout) statedOrNaturalAlign(letter byte, width int64) int64 {
	if align, ok := l.aligns[scalarClass{letter, int(width)}]; ok {
		return align
	}
	return 1 << bits.Len64(uint64(max(width-1, 0)/8))
}

func roundUp(n, multiple int64) int64 { return (n + multiple - 1) / multiple * multiple }
