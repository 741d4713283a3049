// Package ir reads, builds and writes the text form of LLVM IR, versions 14 to 23.
//
// [Parse] only finds the top-level entities of a module, and keeps their bytes. A function is taken
// apart when [Definition.Parse] asks for it. Attributes, metadata and flags are carried as text, and
// an unknown instruction is opaque. [Module.Write] copies the source and applies a list of edits,
// so whatever was not edited comes out byte for byte.
//
// A [Module] is never modified and may be shared by goroutines. The package needs no cgo.
package ir
