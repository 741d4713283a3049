// Package pollygov1 is the generated Go code of the plugin protocol; `make proto` regenerates it.
//
// Version 1 is kept for good: fields, messages and calls may be added, but none is removed or
// changes its meaning. Plugins in Go are easier to write with package sdk.
package pollygov1
