package digest

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/source"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/pipeline"
)

// A Digest holds the result of one function, sorted by the loops of its input.
type Digest struct {
	result     *pipeline.Result
	systemDirs []string
	module     *ir.Module
	loops      *cfg.Forest
	// instrs holds the instructions by their line in the IR.
	instrs map[int]*ir.Instr
	// remarks holds those that concern no loop under nil.
	remarks map[*cfg.Loop][]remark.Remark
	// models holds each model under its first loop, to which joined leads from its other outermost ones.
	models map[*cfg.Loop]*pipeline.Nest
	joined map[*cfg.Loop]*cfg.Loop
}

// New returns the digest of a result. Code in the systemDirs is a library's, beside that in the usual places.
func New(result *pipeline.Result, systemDirs []string) *Digest {
	d := &Digest{
		result: result, systemDirs: systemDirs, loops: new(cfg.Forest), instrs: map[int]*ir.Instr{},
		remarks: map[*cfg.Loop][]remark.Remark{}, models: map[*cfg.Loop]*pipeline.Nest{}, joined: map[*cfg.Loop]*cfg.Loop{},
	}
	if len(result.Remarks) > 0 || len(result.Nests) > 0 {
		d.readFunction()
	}
	for _, r := range result.Remarks {
		l := d.loopAt(r.Location)
		d.remarks[l] = append(d.remarks[l], r)
	}
	for _, n := range result.Nests {
		if l := d.loopAt(n.Original.Location); l != nil && (d.models[l] == nil || !d.models[l].Generated) {
			d.models[l] = n
		}
	}
	for first, n := range d.models {
		for _, st := range n.Original.Stmts {
			if len(st.Loops) == 0 {
				continue
			}
			if l := d.loopAt(st.Loops[0].Location); l != nil && d.models[l] == nil && !l.Contains(first) {
				d.joined[l] = first
			}
		}
	}
	return d
}

// readFunction finds the loops. A function that cannot be read has none, and a remark that says so.
func (d *Digest) readFunction() {
	m, err := ir.Parse("", d.result.Source)
	if err != nil || len(m.Definitions()) == 0 {
		return
	}
	f, err := m.Definitions()[0].Parse()
	if err != nil {
		return
	}
	d.module, d.loops = m, cfg.New(f).Loops()
	for in := range f.Instrs {
		d.instrs[in.Line] = in
	}
}

func (d *Digest) loopAt(at remark.Location) *cfg.Loop {
	if in := d.instrs[at.IRLine]; in != nil {
		return d.loops.Of(in.Block)
	}
	return nil
}

// A Place is where the user should look.
type Place struct {
	// Function is the source's name for the function around Location.
	Function string
	Location remark.Location
	// Caller, unless empty, is the function that this one was inlined into.
	Caller string
	// Origin, unless it has no file, is the place in a header that Location calls.
	Origin remark.Location
	// Library says that no code of the user's own is involved.
	Library bool
}

func (p Place) samePlace(other Place) bool {
	same := func(a, b remark.Location) bool { return a.String() == b.String() }
	return p.Location.File != "" && same(p.Location, other.Location) && same(p.Origin, other.Origin)
}

// PlaceOf returns the place for the location of a remark.
func (d *Digest) PlaceOf(at remark.Location) Place {
	if l := d.loopAt(at); l != nil && source.LoopLocation(d.module, l).String() == at.String() {
		return d.placeOfLoop(l)
	}
	if in := d.instrs[at.IRLine]; in != nil && source.Location(d.module, in).String() == at.String() {
		return d.place(at, source.Frames(d.module, in.Metadata("dbg")))
	}
	if at.File == "" && len(d.loops.All) > 0 && d.instrs[at.IRLine] == nil {
		// The remark is about the whole function, whose first loop stands for it.
		if p := d.placeOfLoop(d.loops.All[0]); p.Location.File != "" {
			return p
		}
	}
	return d.place(at, nil)
}

func (d *Digest) placeOfLoop(l *cfg.Loop) Place {
	return d.place(source.LoopLocation(d.module, l), source.LoopFrames(d.module, l))
}

var (
	header     = regexp.MustCompile(`(?i)\.(h|hh|hpp|hxx|h\+\+|inl|ipp|tpp|tcc)$`)
	destructor = regexp.MustCompile(`::(~|drop_in_place)`)
)

// place takes the innermost frame in a source file of the user's, or else in a header of the user's.
func (d *Digest) place(at remark.Location, frames []source.Frame) Place {
	p := Place{Function: source.Demangle(d.result.Function), Location: at, Library: d.isLibrary(at)}
	own := slices.DeleteFunc(slices.Clone(frames), func(f source.Frame) bool { return d.isLibrary(f.Location) })
	if len(own) == 0 {
		return p
	}
	// The user's code does not call a library's destructor: it only ends.
	implicit := slices.ContainsFunc(frames[:slices.Index(frames, own[0])], func(f source.Frame) bool {
		return destructor.MatchString(source.Demangle(f.Symbol))
	})
	chosen := own[max(slices.IndexFunc(own, func(f source.Frame) bool { return !header.MatchString(f.File) }), 0)]
	if chosen != own[0] {
		p.Origin = own[0].Location
	}
	p.Location, p.Library = chosen.Location, implicit
	p.Location.IRLine = at.IRLine
	if outermost := frames[len(frames)-1]; chosen != outermost && chosen.Symbol != "" {
		if !d.isLibrary(outermost.Location) {
			p.Caller = p.Function
		}
		p.Function = source.Demangle(chosen.Symbol)
	}
	return p
}

func (d *Digest) isLibrary(at remark.Location) bool {
	return source.IsLibrary(at) || at.File != "" && slices.ContainsFunc(d.systemDirs, func(dir string) bool {
		dir = source.Path(remark.Location{Dir: at.Dir, File: dir})
		return strings.HasPrefix(source.Path(at), strings.TrimSuffix(dir, "/")+string(filepath.Separator))
	})
}
