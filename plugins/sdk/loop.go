package sdk

import pb "github.com/polly-go/polly-go/proto/pollygo/v1"

// A Loop names a loop of the schedule: the one around the statement's first leaf that Depth others
// enclose. Its methods return edits for [Scop.Edit]. Loops that an edit moves, splits or joins
// lose their marks.
type Loop struct {
	Statement string
	Depth     int
}

// Nesting returns the number of loops around the statement's first leaf, or 0 if it has none.
func (s *Scop) Nesting(statement string) int { return max(nesting(s.GetSchedule(), statement), 0) }

// nesting returns -1 if the statement is not under n.
func nesting(n *pb.Node, statement string) int {
	if n.GetLeaf() != nil && n.GetLeaf().GetStatement() == statement {
		return 0
	}
	for _, child := range n.GetChildren() {
		if loops := nesting(child, statement); loops >= 0 && n.GetLoop() != nil {
			return loops + 1
		} else if loops >= 0 {
			return loops
		}
	}
	return -1
}

// Deepest returns the outermost loop around the first of the most deeply nested statements.
func (s *Scop) Deepest() Loop {
	deepest, most := "", -1
	for _, statement := range s.GetStatements() {
		if loops := s.Nesting(statement.GetName()); loops > most {
			deepest, most = statement.GetName(), loops
		}
	}
	return Loop{Statement: deepest}
}

// Inner returns the loop that lies so many levels further in, around the same statement.
func (l Loop) Inner(levels int) Loop { return Loop{l.Statement, l.Depth + levels} }

// Tile cuts the loop and the next ones around the statement into tiles, one loop per size.
// Code that stands between those loops is first distributed into loops of its own.
func (l Loop) Tile(sizes ...int32) *pb.Edit {
	return l.at(&pb.Edit{Kind: &pb.Edit_Tile{Tile: &pb.Tile{Sizes: sizes}}})
}

// Interchange permutes the loop and the next ones, distributing as [Loop.Tile] does. The order lists
// them as they shall be, counted from this loop: 1, 0 swaps two.
func (l Loop) Interchange(order ...int32) *pb.Edit {
	return l.at(&pb.Edit{Kind: &pb.Edit_Interchange{Interchange: &pb.Interchange{Order: order}}})
}

// Fuse joins the loop with the loop that follows it, which it delays by shift iterations.
func (l Loop) Fuse(shift int32) *pb.Edit {
	return l.at(&pb.Edit{Kind: &pb.Edit_Fuse{Fuse: &pb.Fuse{Shift: shift}}})
}

// Distribute gives each child of the loop a loop of its own.
func (l Loop) Distribute() *pb.Edit {
	return l.at(&pb.Edit{Kind: &pb.Edit_Distribute{Distribute: &pb.Distribute{}}})
}

// Skew adds to the loop factor times the one that lies so many levels further out.
func (l Loop) Skew(levels, factor int32) *pb.Edit {
	return l.at(&pb.Edit{Kind: &pb.Edit_Skew{Skew: &pb.Skew{Levels: levels, Factor: factor}}})
}

// Shift delays the statement by some iterations of the loop.
func (l Loop) Shift(iterations int32) *pb.Edit {
	return l.at(&pb.Edit{Kind: &pb.Edit_Shift{Shift: &pb.Shift{Iterations: iterations}}})
}

// Sink makes the loop the innermost one around each run of statements in it.
func (l Loop) Sink() *pb.Edit { return l.at(&pb.Edit{Kind: &pb.Edit_Sink{Sink: &pb.Sink{}}}) }

// Unroll asks LLVM to unroll the loop.
func (l Loop) Unroll(factor int32) *pb.Edit {
	return l.at(&pb.Edit{Kind: &pb.Edit_Unroll{Unroll: &pb.Unroll{Factor: factor}}})
}

// Jam unrolls the loop, and runs the copies in step through the inner loops.
func (l Loop) Jam(factor int32) *pb.Edit {
	return l.at(&pb.Edit{Kind: &pb.Edit_Unroll{Unroll: &pb.Unroll{Factor: factor, Jam: true}}})
}

// Mark replaces the marks of the loop.
func (l Loop) Mark(marks *pb.Loop) *pb.Edit {
	return l.at(&pb.Edit{Kind: &pb.Edit_Mark{Mark: marks}})
}

func (l Loop) at(e *pb.Edit) *pb.Edit {
	e.Statement, e.Depth = l.Statement, int32(l.Depth)
	return e
}
