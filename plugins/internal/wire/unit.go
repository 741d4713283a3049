package wire

import (
	"errors"
	"fmt"

	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/pipeline"
	pb "github.com/polly-go/polly-go/proto/pollygo/v1"
)

// EncodeUnit returns the message for u.
func EncodeUnit(u *pipeline.Unit) *pb.Unit {
	s := u.Settings
	m := &pb.Unit{
		File: Text(u.Module.Name), Module: []byte(u.Module.Source()), Modified: u.Modified, Abandoned: u.Func == nil,
		Settings: &pb.Settings{
			Parallel: s.Parallel, ParallelForce: s.ParallelForce, Instrument: s.Instrument,
			CacheBytes: s.CacheBytes[:], Budget: s.Budget, SelfCheck: s.SelfCheck, Cpus: s.CPUs, PlansPerNest: int32(s.PlansPerNest),
			NoTrials: s.NoTrials, ProfileDir: Text(s.ProfileDir),
		},
		GivenPlans: Text(u.GivenPlans), SealedVariables: each(u.SealedVariables, Text), SealedOwners: each(u.SealedOwners, Text),
		SourceFile: Text(u.SourceFile), SourcePath: Text(u.SourcePath), Fingerprint: u.Fingerprint,
		Hot: each(u.Hot, func(n pipeline.HotNest) *pb.HotNest { return &pb.HotNest{Number: int32(n.Number), Sizes: n.Sizes} }),
		Plans: each(u.Plans, func(p pipeline.NestPlan) *pb.NestPlan {
			return &pb.NestPlan{Entry: Text(p.Entry), Text: Text(p.Text)}
		}),
		Outcomes: each(u.Outcomes, func(o pipeline.Outcome) *pb.Outcome {
			return &pb.Outcome{Entry: Text(o.Entry)}
		}),
		Remarks: each(u.Remarks, encodeRemark),
		Failures: each(u.Failures, func(f pipeline.Failure) *pb.Failure {
			return &pb.Failure{PassName: f.Pass, Function: Text(f.Function), Location: encodeLocation(f.Location), Message: Text(f.Message)}
		}),
		Patch: encodePatch(u.Patch),
	}
	if u.Func != nil {
		e := NewEncoder(u.Module, u.Func)
		m.Name, m.Function, m.Lines = Text(ir.Unquote(u.Func.Name)), []byte(u.Func.String()), linesOf(u.Func)
		m.Detections, m.Scops = each(u.Detections, e.detection), each(u.Scops, e.Scop)
	}
	return m
}

// DecodeUnit returns the unit in m.
func DecodeUnit(m *pb.Unit) (*pipeline.Unit, error) {
	module, err := ir.Parse(m.GetFile(), string(m.GetModule()))
	if err != nil {
		return nil, err
	}
	if len(module.Definitions()) != 1 {
		return nil, errors.New("the module of a unit must define one function")
	}
	s := m.GetSettings()
	u := &pipeline.Unit{Module: module, GivenPlans: m.GetGivenPlans(), Settings: pipeline.Settings{
		Parallel: s.GetParallel(), ParallelForce: s.GetParallelForce(), Instrument: s.GetInstrument(),
		Budget: s.GetBudget(), SelfCheck: s.GetSelfCheck(), CPUs: s.GetCpus(), PlansPerNest: int(s.GetPlansPerNest()),
		NoTrials: s.GetNoTrials(), ProfileDir: s.GetProfileDir(),
	}}
	u.SealedVariables, u.SealedOwners, u.SourceFile, u.Fingerprint = m.GetSealedVariables(), m.GetSealedOwners(), m.GetSourceFile(), m.GetFingerprint()
	u.SourcePath = m.GetSourcePath()
	u.Hot = each(m.GetHot(), func(n *pb.HotNest) pipeline.HotNest {
		return pipeline.HotNest{Number: int(n.GetNumber()), Sizes: n.GetSizes()}
	})
	copy(u.Settings.CacheBytes[:], s.GetCacheBytes())
	if u.Func, err = DecodeFunction(module, m); err != nil {
		return nil, err
	}
	u.Remarks, u.Failures = DecodeFindings(m)
	return u, DecodeWork(u, m)
}

// DecodeFunction returns the working copy in m.
func DecodeFunction(module *ir.Module, m *pb.Unit) (*ir.Func, error) {
	return parseFunc(module, string(m.GetFunction()), m.GetLines())
}

// DecodeFindings returns the remarks and the failures in m.
func DecodeFindings(m *pb.Unit) ([]remark.Remark, []pipeline.Failure) {
	return each(m.GetRemarks(), decodeRemark), each(m.GetFailures(), func(f *pb.Failure) pipeline.Failure {
		return pipeline.Failure{Pass: f.GetPassName(), Function: f.GetFunction(), Location: decodeLocation(f.GetLocation()), Message: f.GetMessage()}
	})
}

// DecodeWork gives u, which has its working copy, all that m says was made of that.
func DecodeWork(u *pipeline.Unit, m *pb.Unit) error {
	d := NewDecoder(u.Module, u.Func)
	u.Modified, u.Patch = m.GetModified(), DecodePatch(m.GetPatch())
	u.Plans = each(m.GetPlans(), func(p *pb.NestPlan) pipeline.NestPlan {
		return pipeline.NestPlan{Entry: p.GetEntry(), Text: p.GetText()}
	})
	u.Outcomes = each(m.GetOutcomes(), func(o *pb.Outcome) pipeline.Outcome {
		return pipeline.Outcome{Entry: o.GetEntry()}
	})
	if u.Detections, u.Scops = each(m.GetDetections(), d.detection), nil; d.err != nil {
		return fmt.Errorf("a detection: %w", d.err)
	}
	for _, message := range m.GetScops() {
		s, err := d.Scop(message)
		if err != nil {
			return fmt.Errorf("the SCoP at %%%s: %w", Entry(message), err)
		}
		u.Scops = append(u.Scops, s)
	}
	return nil
}

// Entry returns the name of the block that identifies a SCoP in its function.
func Entry(m *pb.Scop) string { return m.GetDetection().GetRegion().GetEntry() }

func encodePatch(p ir.Patch) *pb.Patch {
	symbol := func(s ir.Symbol) *pb.Symbol { return &pb.Symbol{Name: Text(s.Name), Text: []byte(s.Text)} }
	return &pb.Patch{
		Definitions: each(p.Definitions, symbol), Declarations: each(p.Declarations, symbol),
		Destructors: each(p.Destructors, Text), Nodes: each(p.Nodes, Text), Groups: each(p.Groups, Text),
		Allocates: p.Allocates, Synchronizes: p.Synchronizes,
	}
}

// DecodePatch returns the patch in m.
func DecodePatch(m *pb.Patch) ir.Patch {
	symbol := func(s *pb.Symbol) ir.Symbol { return ir.Symbol{Name: s.GetName(), Text: string(s.GetText())} }
	return ir.Patch{
		Definitions: each(m.GetDefinitions(), symbol), Declarations: each(m.GetDeclarations(), symbol),
		Destructors: m.GetDestructors(), Nodes: m.GetNodes(), Groups: m.GetGroups(),
		Allocates: m.GetAllocates(), Synchronizes: m.GetSynchronizes(),
	}
}
