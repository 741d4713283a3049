// Package plugins is the root of all that runs passes outside polly-go's own process; the manual is
// docs/plugins.md. It holds the tests that need several of its packages, and no code.
//
// Package sdk is for those who write a plugin, host for the program that loads one, and scopfile
// for editing a model by hand.
package plugins
