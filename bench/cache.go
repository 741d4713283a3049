package main

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A cacheEntry lies beside a peer's program, and says what it was built from.
type cacheEntry struct {
	Key     string
	Program program
}

// program builds a kernel. A peer's earlier program is used again if nothing has changed.
func (b *builder) program(ctx context.Context, k kernel, c compiler) program {
	if b.optimizerOf(c) != "" || c.family == twin {
		return b.build(ctx, k, c)
	}
	path := b.programPath(k, c) + ".json"
	key := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, path, k.source, b.harnessSource, c, b.machine, b.compileLimit)))
	var entry cacheEntry
	if data, err := os.ReadFile(path); err == nil && json.Unmarshal(data, &entry) == nil && entry.Key == key {
		return entry.Program
	}
	entry = cacheEntry{Key: key, Program: b.build(ctx, k, c)}
	if data, err := json.Marshal(entry); err == nil && ctx.Err() == nil {
		_ = os.WriteFile(path, data, 0o644) // at worst it is built again
	}
	return entry.Program
}

// readAll returns the contents of the files in a directory, one after another.
func readAll(dir string) (string, error) {
	files, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	var all strings.Builder
	for _, file := range files {
		data, err := os.ReadFile(filepath.Join(dir, file.Name()))
		if err != nil {
			return "", err
		}
		all.Write(data)
	}
	return all.String(), nil
}
