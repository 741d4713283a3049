package driver

import (
	"path/filepath"
	"regexp"
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/profile"
)

// hotSources returns the base names of the files in which the profile has a hot nest. It returns nil if every
// file must be looked at: the profile is faulty, one of its files has moved, or the flags ask for more than speed.
func (o *options) hotSources() (names []string) {
	dirs := o.values("profile-use")
	if len(dirs) == 0 || o.explains() || o.isSet("plans") {
		return nil
	}
	p, err := profile.Read(dirs[len(dirs)-1])
	if err != nil || len(p.Warnings) > 0 {
		return nil // the optimizer says what is wrong
	}
	for _, path := range p.HotSources() {
		if !isRegularFile(path) {
			return nil
		}
		names = append(names, filepath.Base(path))
	}
	return names
}

// derivedFile matches what a compiler or a cache has made of a source, under whatever name.
var derivedFile = regexp.MustCompile(`\.(?i:ii?|ll|bc)$`)

// isCold reports whether the profile shows that a source has nothing worth optimizing.
func (o *options) isCold(source string) bool {
	return o.hot != nil && sourceFile.MatchString(source) && !o.mayBeHot(source)
}

func (o *options) mayBeHot(source string) bool {
	return slices.Contains(o.hot, filepath.Base(source)) || derivedFile.MatchString(source)
}

// compilesOnlyCold reports whether the compiler can have a command all to itself.
func (o *options) compilesOnlyCold(words []string) bool {
	return o.hot != nil && len(sourcesIn(words)) > 0 && !slices.ContainsFunc(words, o.mayBeHot)
}
