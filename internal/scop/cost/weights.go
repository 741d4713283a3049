package cost

import (
	"embed"
	"encoding/json"
	"strings"
)

// fitted holds the tables that "make calibrate" has written, as FAMILY.json.
//
//go:embed weights
var fitted embed.FS

// FamilyOf returns the name that a processor shares with its other generations, such as "znver".
func FamilyOf(cpu string) string { return strings.TrimRight(cpu, "0123456789") }

// WeightsFor returns the table of a processor's family, or the nominal one if none has been fitted.
func WeightsFor(cpu string) *Weights {
	w := Nominal()
	if text, err := fitted.ReadFile("weights/" + FamilyOf(cpu) + ".json"); err == nil {
		var table map[string]float64
		if err := json.Unmarshal(text, &table); err != nil {
			panic(err) // it is compiled in, and a test reads it
		}
		for f := range Features {
			w[f] = table[f.String()]
		}
	}
	return w
}

func (f Feature) String() string {
	return strings.Fields("Load Store Arithmetic Instruction Chain Transfer Spill LoopEntry VectorEntry HeldTransfer LoneLane " +
		"Line1 Line2 Line3 Run1 Run2 Run3 WriteBack1 WriteBack2 WriteBack3 Pack PackedElement PackedByte FreshByte Overlap")[f]
}
