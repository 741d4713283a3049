package isl

import "unsafe"

// A call names an operation and its operands. Objects never change, and keep their address as long
// as their arena, so equal calls give equal results.
type call struct {
	operation string
	x, y      unsafe.Pointer
	numbers   [3]int
}

// memos holds what an arena has computed. Statements share subscripts and loops, so the analyses ask
// the same questions many times; one remembered result makes all that follow from it a hit too.
type memos struct {
	relations map[call]Map
	sets      map[call]Set
	truths    map[call]bool

	parsedSets      map[Text]Set
	parsedMaps      map[Text]Map
	parsedUnionMaps map[Text]UnionMap
}

// once returns the entry of table for key, which it computes if need be.
func once[K comparable, V Set | Map | UnionMap | bool](table *map[K]V, key K, compute func() V) V {
	value, known := (*table)[key]
	if !known {
		if value = compute(); *table == nil {
			*table = map[K]V{}
		}
		(*table)[key] = value
	}
	return value
}
