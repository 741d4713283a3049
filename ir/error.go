package ir

import (
	"fmt"
	"strings"
)

// The limits of the reader.
const (
	// MaxSourceBytes is the size of the largest module.
	MaxSourceBytes = 1 << 30
	// maxNesting bounds the depth of brackets, and of types within types.
	maxNesting = 256
	// maxTypeFields bounds the fields of a struct, counting those of the structs inside it.
	maxTypeFields = 1 << 20
)

// An Error says what is wrong with the source, and where.
type Error struct {
	File         string
	Line, Column int
	Message      string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}

// errorAt returns an error at a byte offset of src, whose first line has the given number.
func errorAt(file, src string, firstLine, offset int, message string) *Error {
	before := src[:offset]
	return &Error{
		File:    file,
		Line:    firstLine + strings.Count(before, "\n"),
		Column:  offset - strings.LastIndexByte(before, '\n'),
		Message: message,
	}
}

// catch turns the panic with which the parser gives up into an error.
func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case *Error:
		*err = r
	default:
		panic(r)
	}
}
