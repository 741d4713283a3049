package driver

import (
	"context"
	"slices"
	"strings"
)

// IsBitcode reports whether data is LLVM bitcode, bare or in Apple's wrapper.
func IsBitcode(data string) bool {
	return strings.HasPrefix(data, "BC\xc0\xde") || strings.HasPrefix(data, "\xde\xc0\x17\x0b")
}

// Disassemble turns bitcode into IR text. It takes the oldest llvm-dis that can read it, so that
// the compiler that wrote the bitcode can read the text.
func Disassemble(ctx context.Context, bitcode string) (string, error) {
	if _, err := disassembler.findDefault(); err != nil {
		return "", err
	}
	var failure error
	for _, name := range slices.Backward(disassembler.names()) {
		path, err := disassembler.findFirst(name)
		if err != nil {
			continue
		}
		out, err := runJob(ctx, job{path}, []byte(bitcode))
		if err == nil {
			return string(out.stdout), nil
		}
		failure = err
	}
	return "", failure
}
