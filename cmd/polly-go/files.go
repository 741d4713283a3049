package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"

	"github.com/polly-go/polly-go/ir"
)

// standardStream is the file name that stands for stdin or stdout.
const standardStream = "-"

// readInput returns the name to use in messages, and the content, of the input file.
func readInput(path string, stdin io.Reader) (name, content string, err error) {
	if path == standardStream {
		content, err = readAll(stdin, 0)
		return "<stdin>", content, fileError("<stdin>", err)
	}
	f, err := os.Open(path)
	if err != nil {
		return path, "", fileError(path, err)
	}
	defer f.Close()
	info, err := f.Stat()
	if err == nil {
		content, err = readAll(f, info.Size())
	}
	return path, content, fileError(path, err)
}

// readAll reads in pieces, so that an input past the limit is refused with little more memory than
// the limit. A file whose size is known is one piece, and so is not copied.
func readAll(r io.Reader, expected int64) (string, error) {
	const smallestPiece = 1 << 20
	var pieces []string
	for total, size := int64(0), max(expected+1, smallestPiece); max(total, expected) <= ir.MaxSourceBytes; {
		var piece strings.Builder
		piece.Grow(int(size))
		n, err := io.Copy(&piece, io.LimitReader(r, size))
		pieces, total = append(pieces, piece.String()), total+n
		if n < size || err != nil {
			return strings.Join(pieces, ""), err
		}
	}
	return "", fmt.Errorf("the input is larger than the limit of %d MiB", ir.MaxSourceBytes>>20)
}

// writeOutput replaces a regular file whole or not at all. Devices and pipes are written in place.
func writeOutput(path string, stdout io.Writer, write func(io.Writer) error) error {
	if path == standardStream || path == "/dev/stdout" {
		return fileError("<stdout>", write(stdout))
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fileError(path, writeInPlace(path, write))
	}
	return fileError(path, replaceFile(path, write))
}

func writeInPlace(path string, write func(io.Writer) error) error {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(write(f), f.Close())
}

func replaceFile(path string, write func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	// Hold off Ctrl-C, so that the temporary file is removed.
	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	f, err := renameio.NewPendingFile(path,
		renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		return err
	}
	defer func() { _ = f.Cleanup() }()
	if err := write(f); err != nil {
		return err
	}
	if interrupted.Err() != nil {
		return context.Cause(interrupted)
	}
	return f.CloseAtomicallyReplace()
}

// fileError words an error as "PATH: cause", with the path that the user gave.
func fileError(path string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
