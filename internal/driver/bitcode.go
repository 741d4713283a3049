package driver

import (
	"bytes"
	"context"
	"slices"
)

// IsBitcode reports whether data is LLVM bitcode, bare or in Apple's wrapper.
func IsBitcode(data []byte) bool {
	return bytes.HasPrefix(data, []byte("BC\xc0\xde")) || bytes.HasPrefix(data, []byte("\xde\xc0\x17\x0b"))
}

// Disassemble turns bitcode into IR text. It takes the oldest llvm-dis that can read it, so that
// the compiler that wrote the bitcode can read the text.
func Disassemble(ctx context.Context, bitcode []byte) ([]byte, error) {
	if _, err := disassembler.findDefault(); err != nil {
		return nil, err
	}
	var failure error
	for _, name := range slices.Backward(disassembler.names()) {
		path, err := disassembler.findFirst(name)
		if err != nil {
			continue
		}
		out, err := runJob(ctx, job{path}, bitcode)
		if err == nil {
			return out.stdout, nil
		}
		failure = err
	}
	return nil, failure
}
