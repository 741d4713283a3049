package ir

import (
	"strconv"
	"strings"
)

// A Kind is the family of a [Type].
type Kind int

// The kinds of type.
const (
	Void Kind = iota
	Int
	Float
	Pointer
	Array
	Vector
	Struct
	Function
	// Other is any type that is only carried as text: label, metadata, token, bytes such as b8, scalable vectors.
	Other
)

// A Type is an LLVM type. Types are never modified; compare them with [Type.Equal].
type Type struct {
	Kind Kind
	// Text is how the type is written, such as "i32", "ptr", "double*" or "%struct.S".
	Text string
	// Bits is the width of an Int or a Float.
	Bits int
	// Len is the number of elements of an Array or a Vector.
	Len int64
	// Elem is the element of an Array or a Vector, the target of a typed Pointer
	// (nil for an opaque one), or the result of a Function.
	Elem *Type
	// Fields are the members of a Struct or the parameters of a Function.
	Fields    []*Type
	Packed    bool
	AddrSpace int
}

func (t *Type) String() string { return t.Text }

// Equal reports whether t and u are the same type.
func (t *Type) Equal(u *Type) bool { return t.Text == u.Text }

// VoidType returns void.
func VoidType() *Type { return &Type{Kind: Void, Text: "void"} }

// IntType returns the integer type of the given width.
func IntType(bits int) *Type { return &Type{Kind: Int, Bits: bits, Text: "i" + strconv.Itoa(bits)} }

// OpaquePointer returns ptr.
func OpaquePointer() *Type { return &Type{Kind: Pointer, Text: "ptr"} }

// TypedPointer returns elem*, as LLVM 14 writes pointers.
func TypedPointer(elem *Type) *Type { return &Type{Kind: Pointer, Elem: elem, Text: elem.Text + "*"} }

// ArrayType returns [n x elem].
func ArrayType(n int64, elem *Type) *Type {
	return &Type{Kind: Array, Len: n, Elem: elem, Text: "[" + strconv.FormatInt(n, 10) + " x " + elem.Text + "]"}
}

// VectorType returns <n x elem>.
func VectorType(n int64, elem *Type) *Type {
	return &Type{Kind: Vector, Len: n, Elem: elem, Text: "<" + strconv.FormatInt(n, 10) + " x " + elem.Text + ">"}
}

// StructType returns the literal struct of the given fields.
func StructType(fields ...*Type) *Type {
	if len(fields) == 0 {
		return &Type{Kind: Struct, Text: "{}"}
	}
	return &Type{Kind: Struct, Fields: fields, Text: "{ " + joinTypes(fields) + " }"}
}

// FunctionType returns the type of a function with a fixed number of parameters.
func FunctionType(result *Type, params ...*Type) *Type {
	return &Type{Kind: Function, Elem: result, Fields: params, Text: result.Text + " (" + joinTypes(params) + ")"}
}

func joinTypes(types []*Type) string {
	texts := make([]string, len(types))
	for i, t := range types {
		texts[i] = t.Text
	}
	return strings.Join(texts, ", ")
}
