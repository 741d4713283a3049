package toolchain

import (
	"os"
	"regexp"
	"slices"
	"strings"
)

// HostHas says whether this processor has a feature, named as in /proc/cpuinfo.
func HostHas(feature string) bool {
	data, _ := os.ReadFile("/proc/cpuinfo") // without it, no feature can be relied on
	return slices.Contains(strings.Fields(string(data)), feature)
}

// Retarget copies an IR file without its functions' target attributes, so that the command line
// of the back end chooses the processor. Code that polly-go shaped for AVX-512 then runs without it.
func Retarget(in, out string) error {
	data, err := os.ReadFile(in)
	if err != nil {
		return err
	}
	attribute := regexp.MustCompile(`"(target-cpu|target-features|tune-cpu)"="[^"]*"`)
	return os.WriteFile(out, attribute.ReplaceAll(data, []byte(`"retargeted"`)), 0o644)
}
