package profile

import "fmt"

// VariantVariable is the environment variable that chooses among the variants of each function. It holds a [VariantLetter].
const VariantVariable = "POLLY_GO_VARIANT"

// VariantLetter returns "a" for the usual code, and the letters after it for the variants.
func VariantLetter(variant int) byte { return 'a' + byte(variant) }

// InVariant returns the key that a nest has in a variant of its function.
func (k Key) InVariant(variant int) Key {
	k.Function = VariantName(k.Function, variant)
	return k
}

// VariantName returns what a variant calls its function.
func VariantName(function string, variant int) string {
	if variant == 0 {
		return function
	}
	return fmt.Sprint(function, ".variant", variant)
}
