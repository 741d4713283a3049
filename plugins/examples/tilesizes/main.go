// Tilesizes is a plugin that tiles the deepest loop nest of each function by sizes from a file.
// Each line of the file names a function and gives its sizes: "gemm 64 64 256".
//
//	polly-go -load-plugin=./tilesizes -passes='tile-sizes<file=sizes.txt>' in.ll
package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/polly-go/polly-go/plugins/sdk"
)

var pass = sdk.Pass{
	Name:    "tile-sizes",
	Doc:     "tile each function by the sizes in a file",
	Options: []sdk.Option{sdk.Text("file", "tile-sizes.txt", "lines of the form FUNCTION SIZE...")},
	Scop:    tile,
}

func main() { sdk.Serve(pass) }

func tile(s *sdk.Scop) error {
	sizes, err := sizesOf(s.Unit.GetName(), s.Options["file"])
	loop := s.Deepest()
	if err != nil || len(sizes) == 0 || len(sizes) > s.Nesting(loop.Statement) {
		return err
	}
	if err = s.Edit(loop.Tile(sizes...)); errors.Is(err, sdk.ErrIllegal) {
		s.Remark(sdk.Missed, "tiling is %v", err)
		return nil
	}
	s.Remark(sdk.Passed, "tiled by %v", sizes)
	s.Count("tile-sizes.tiled", 1)
	return err
}

func sizesOf(function, file string) (sizes []int32, err error) {
	text, err := os.ReadFile(file)
	for line := range strings.Lines(string(text)) {
		if words := strings.Fields(line); len(words) > 0 && words[0] == function {
			for _, word := range words[1:] {
				size, err := strconv.ParseInt(word, 10, 32)
				if err != nil {
					return nil, fmt.Errorf("%s: %w", file, err)
				}
				sizes = append(sizes, int32(size))
			}
		}
	}
	return sizes, err
}
