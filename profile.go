package pollygo

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/polly-go/polly-go/internal/analysis/profile"
	"github.com/polly-go/polly-go/pipeline"
)

// prepareProfiles reads the profile that is to be used, and finds the place of the one that is to be made.
func (o *Optimizer) prepareProfiles() (err error) {
	if dir := &o.options.ProfileDir; *dir != "" {
		// The program may run in another directory.
		if *dir, err = filepath.Abs(*dir); err != nil {
			return err
		}
		if err := os.MkdirAll(*dir, 0o777); err != nil {
			return err
		}
	}
	if o.options.Profile == "" {
		return nil
	}
	o.profile, err = profile.Read(o.options.Profile)
	if errors.Is(err, fs.ErrNotExist) {
		warning := fmt.Sprintf("%s holds no profile; run a program that was built with -profile-generate", o.options.Profile)
		o.profile, err = &profile.Profile{Warnings: []string{warning}}, nil
	}
	return err
}

// Warnings says what is wrong with the profile. Such faults cost speed at most.
func (o *Optimizer) Warnings() []string {
	if o.profile == nil {
		return nil
	}
	return o.profile.Warnings
}

// usageIn returns what the profile has seen of the functions of a source file.
func (o *Optimizer) usageIn(source string) func(function, fingerprint string) pipeline.Usage {
	p := o.profile
	if p == nil {
		return nil
	}
	return func(function, fingerprint string) pipeline.Usage {
		nests, stale := p.Of(source, function, fingerprint)
		// A nest that is missing has never run, unless its line was lost.
		usage := pipeline.Usage{Stale: stale, Known: !stale && len(p.Warnings) == 0 && len(p.Nests) > 0}
		for _, n := range nests {
			if p.IsHot(n) {
				usage.Hot = append(usage.Hot, pipeline.HotNest{Number: n.Number, Sizes: n.UsualSizes()})
			}
		}
		return usage
	}
}
