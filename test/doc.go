// Package test holds the end-to-end tests, which run the polly-go command on whole programs.
package test
