package ir

import (
	"fmt"
	"strconv"
	"strings"
)

// An entity is one top-level item of a module, from its first token to its last.
type entity struct{ start, end int }

// A scanner finds the entities of a module without looking inside them.
type scanner struct {
	file, src string
	// open holds the offsets of the brackets that are not closed yet.
	open []int
	// lastBrace is the offset of the latest outermost {, which in a definition opens the body.
	lastBrace int
	// sawStar says that a typed pointer was seen.
	sawStar bool
	// lastNode is the highest metadata number that was seen, at the offset lastNodeAt.
	lastNode, lastNodeAt int
	lastGroup            int
	// firstUses holds the offset at which each global name first appears.
	firstUses map[string]int
}

func (s *scanner) fail(offset int, format string, args ...any) {
	panic(errorAt(s.file, s.src, 1, offset, fmt.Sprintf(format, args...)))
}

// startsEntity reports whether an entity starts at pos.
func (s *scanner) startsEntity(pos int) bool {
	l := lexer{s.src, pos}
	if l.at('^') || l.at('$') {
		l.pos++
		l.skipName()
		return l.next().text == "="
	}
	switch t := l.next(); t.kind {
	case tokLocal, tokGlobal, tokMeta:
		return l.next().text == "="
	case tokWord:
		switch t.text {
		case "define", "declare", "attributes", "source_filename", "module", "uselistorder", "uselistorder_bb":
			return true
		case "target":
			return l.next().text != "("
		}
	}
	return false
}

// The classes of byte, as a string so that the table is constant: the scanner stops at each 'x'.
const stopBytes = "" +
	"x.........x..x.................." + // NUL, line feed, carriage return
	".xxx....xxx....x...........x...." + // ! " # ( ) * / ;
	"x..........................x.x.." + // @ [ ]
	"...........................x.x.." + // { }
	"................................................................" +
	"................................................................"

// entity reads the entity at start. It also returns where the next one starts.
func (s *scanner) entity(start int) (e entity, next int) {
	src := s.src
	s.lastBrace = -1
	for pos := start; ; {
		pos = nextStop(src, pos, len(s.open) > 0)
		if pos < len(src) && !s.atGap(pos) {
			pos = s.step(pos)
			if len(s.open) > 0 || src[pos-1] != '}' {
				continue
			}
		}
		l := lexer{src, pos}
		l.skipSpace()
		if l.pos == len(src) && len(s.open) > 0 {
			at := s.open[0]
			s.fail(len(src), "unexpected end of file: the %q on line %d is never closed; is the file cut off?",
				src[at], 1+strings.Count(src[:at], "\n"))
		}
		if l.pos == len(src) || len(s.open) == 0 && s.startsEntity(l.pos) {
			return entity{start, start + len(strings.TrimRight(src[start:pos], " \t\r"))}, l.pos
		}
		if len(s.open) == 0 && strings.ContainsAny(src[pos:l.pos], "\r\n") && s.looksFinished(start, pos, l.pos) {
			s.failNotIR(l.pos)
		}
		if l.pos == pos && src[pos] == '/' {
			s.fail(pos, "unexpected end of file: this comment is never closed; is the file cut off?")
		}
		pos = l.pos
	}
}

// nextStop returns the offset of the next byte that matters. Inside brackets, line breaks do not.
func nextStop(src string, pos int, inBrackets bool) int {
	for i, c := range []byte(src[pos:]) {
		if stopBytes[c] == 'x' && (!inBrackets || !isLineBreak(c)) {
			return pos + i
		}
	}
	return len(src)
}

// looksFinished reports whether the text from start to end is an item that the line at next does not
// continue: after a closing brace, only the value of a variable may start with a word.
func (s *scanner) looksFinished(start, end, next int) bool {
	item := strings.TrimRight(s.src[start:end], " \t\r")
	return item[0] != '@' && strings.HasSuffix(item, "}") && kindOfFirstByte(s.src[next]) == tokWord
}

// atGap reports whether a line break or a comment starts at pos.
func (s *scanner) atGap(pos int) bool {
	c := s.src[pos]
	return isLineBreak(c) || c == ';' || c == '/' && strings.HasPrefix(s.src[pos:], "/*")
}

// step deals with the stop byte at pos and returns the offset after it.
func (s *scanner) step(pos int) int {
	switch c := s.src[pos]; c {
	case 0:
		s.fail(pos, "unexpected NUL byte: this is binary data, not the text of LLVM IR")
	case '"':
		n := strings.IndexByte(s.src[pos+1:], '"')
		if n < 0 {
			s.fail(pos, "unexpected end of file: this string is never closed; is the file cut off?")
		}
		return pos + n + len(`""`)
	case '@':
		l := lexer{s.src, pos + 1}
		l.skipName()
		if name := s.src[pos+1 : l.pos]; s.firstUses[name] == 0 {
			s.firstUses[name] = pos
		}
	case '*':
		s.sawStar = true
	case '!':
		if n := s.number(pos + 1); n > s.lastNode {
			s.lastNode, s.lastNodeAt = n, pos
		}
	case '#':
		s.lastGroup = max(s.lastGroup, s.number(pos+1))
	case '(', '[', '{':
		if len(s.open) == maxNesting {
			s.fail(pos, "brackets nest deeper than the limit of %d", maxNesting)
		}
		if len(s.open) == 0 && c == '{' {
			s.lastBrace = pos
		}
		s.open = append(s.open, pos)
	case ')', ']', '}':
		last := len(s.open) - 1
		if last < 0 || closerOf(s.src[s.open[last]]) != c {
			s.fail(pos, "unmatched %q", c)
		}
		s.open = s.open[:last]
	}
	return pos + 1
}

func closerOf(opener byte) byte { return ")]}"[strings.IndexByte("([{", opener)] }

// number returns the decimal number at pos, or -1.
func (s *scanner) number(pos int) int {
	end := pos
	for end < len(s.src) && isDigit(s.src[end]) {
		end++
	}
	if end == pos {
		return -1
	}
	n, err := strconv.ParseUint(s.src[pos:end], 10, 32)
	if err != nil {
		s.fail(pos, "the number is too large")
	}
	return int(n)
}

// failNotIR explains why the text at pos starts no entity.
func (s *scanner) failNotIR(pos int) {
	rest := s.src[pos:]
	line := strings.TrimSpace(rest[:min(lineEnd(rest, 0), 40)])
	switch {
	case IsBitcode(rest):
		s.fail(pos, "this is LLVM bitcode, not text; convert it with llvm-dis")
	case strings.HasPrefix(rest, "\xff\xfe") || strings.HasPrefix(rest, "\xfe\xff"):
		s.fail(pos, "the file is encoded as UTF-16; save it as UTF-8")
	case strings.ContainsRune(rest[:min(len(rest), 512)], 0):
		s.fail(pos, "this is binary data, not the text of LLVM IR")
	case line == rest && !strings.ContainsAny(line, " ("):
		s.fail(pos, "unexpected end of file after %q; is the file cut off?", line)
	}
	s.fail(pos, "this is not LLVM IR: %q starts no definition or declaration (compile source code with clang -S -emit-llvm first)", line)
}

// IsBitcode reports whether src starts like a bitcode file, plain or wrapped.
func IsBitcode(src string) bool {
	return strings.HasPrefix(src, "BC\xc0\xde") || strings.HasPrefix(src, "\xde\xc0\x17\x0b")
}
