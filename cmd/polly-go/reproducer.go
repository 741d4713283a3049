package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/polly-go/polly-go/pipeline"
)

// writeReproducer writes a function in which a pass failed, with comments that say how to run it.
func writeReproducer(w io.Writer, failed *pipeline.Result, opts *options) error {
	failure := failed.Failures[0]
	_, err := fmt.Fprintf(w, "%s\n; polly-go %s: pass %s failed: %q\n; RUN: polly-go %s %%s\n",
		failed.Source, versionText(), failure.Pass, failure.Message, strings.Join(opts.pipelineFlags(), " "))
	return err
}

// pipelineFlags spells out, for a shell, the flags that decide what the passes do.
func (o *options) pipelineFlags() []string {
	flags := []string{"-strict"}
	add := func(present bool, flag string) {
		if present {
			flags = append(flags, shellWord(flag))
		}
	}
	if o.Passes != nil {
		add(true, "-passes="+*o.Passes)
	}
	s := o.Settings
	add(s.Parallel, "-parallel")
	add(s.ParallelForce, "-parallel-force")
	add(s.CPUs != "", "-cpus="+s.CPUs)
	add(s.Instrument, "-instrument")
	add(s.SelfCheck, "-self-check")
	add(s.CacheBytes != [3]int64{}, fmt.Sprintf("-cache=%d,%d,%d", s.CacheBytes[0], s.CacheBytes[1], s.CacheBytes[2]))
	add(s.Budget != pipeline.DefaultBudget, fmt.Sprintf("-budget=%d", s.Budget))
	add(o.OptimizedLater, "-optimized-later")
	add(o.VerifyEach, "-verify-each")
	add(o.outOfProcess, "-out-of-process")
	add(o.Plans != "", "-plans="+o.Plans)
	add(o.ImportScops != "", "-import-scops="+o.ImportScops)
	for _, path := range o.Plugins {
		add(true, "-load-plugin="+path)
	}
	return flags
}

// shellWord quotes a word if a shell would take it apart, and keeps it on one line.
func shellWord(word string) string {
	if strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789-=,./") == "" {
		return word
	}
	return "'" + strings.NewReplacer("'", `'\''`, "\n", " ", "\r", " ").Replace(word) + "'"
}
