package ir

import "strings"

type tokenKind uint8

const (
	tokEOF    tokenKind = iota
	tokWord             // a keyword or a number
	tokLabel            // a name and a colon; the text leaves the colon out
	tokString           // "text"
	tokLocal            // %name
	tokGlobal           // @name
	tokMeta             // !name, !5, !"text" or a bare !
	tokHash             // #5 or #dbg_value
	tokPunct            // any other single byte
)

type token struct {
	kind     tokenKind
	text     string
	pos, end int
	// newline says that the token is the first of its line.
	newline bool
}

// A lexer cuts text into tokens. It accepts any bytes.
type lexer struct {
	src string
	pos int
}

func isLineBreak(c byte) bool { return c == '\n' || c == '\r' }

func isDigit(c byte) bool { return c-'0' < 10 }

func isNameByte(c byte) bool {
	return (c|0x20)-'a' < 26 || isDigit(c) || c == '.' || c == '_' || c == '-' || c == '$'
}

func isNumber(s string) bool {
	for i := range len(s) {
		if !isDigit(s[i]) {
			return false
		}
	}
	return s != ""
}

// skipSpace moves past blanks and comments, and reports whether it left the line.
func (l *lexer) skipSpace() (newline bool) {
	for l.pos < len(l.src) {
		switch c := l.src[l.pos]; {
		case isLineBreak(c):
			newline = true
			l.pos++
		case c == ' ' || c == '\t':
			l.pos++
		case c == ';':
			for l.pos < len(l.src) && !isLineBreak(l.src[l.pos]) {
				l.pos++
			}
		case c == '/' && strings.HasPrefix(l.src[l.pos:], "/*"):
			end := strings.Index(l.src[l.pos+2:], "*/")
			if end < 0 {
				return newline
			}
			l.pos += end + len("/**/")
		default:
			return newline
		}
	}
	return newline
}

// lineEnd returns the offset of the first line feed from pos on, or the length of src.
func lineEnd(src string, pos int) int {
	if n := strings.IndexByte(src[pos:], '\n'); n >= 0 {
		return pos + n
	}
	return len(src)
}

func (l *lexer) at(c byte) bool { return l.pos < len(l.src) && l.src[l.pos] == c }

// skipName moves past a plain or a quoted name.
func (l *lexer) skipName() {
	if l.at('"') {
		if n := strings.IndexByte(l.src[l.pos+1:], '"'); n >= 0 {
			l.pos += n + len(`""`)
		} else {
			l.pos = len(l.src)
		}
		return
	}
	for l.pos < len(l.src) && (isNameByte(l.src[l.pos]) || l.src[l.pos] == '+' || l.src[l.pos] == '\\') {
		l.pos++
	}
}

func (l *lexer) next() token {
	t := token{newline: l.skipSpace()}
	t.pos = l.pos
	if l.pos < len(l.src) {
		t.kind = kindOfFirstByte(l.src[l.pos])
	}
	switch t.kind {
	case tokEOF:
	case tokPunct:
		l.pos++
	case tokWord, tokString:
		l.skipName()
	default:
		l.pos++
		l.skipName()
	}
	t.text = l.src[t.pos:l.pos]
	if (t.kind == tokWord || t.kind == tokString) && l.at(':') {
		t.kind = tokLabel
		l.pos++
	}
	t.end = l.pos
	return t
}

func kindOfFirstByte(c byte) tokenKind {
	switch c {
	case '%':
		return tokLocal
	case '@':
		return tokGlobal
	case '!':
		return tokMeta
	case '#':
		return tokHash
	case '"':
		return tokString
	}
	if isNameByte(c) || c == '+' {
		return tokWord
	}
	return tokPunct
}

// tokens yields the remaining tokens.
func (l *lexer) tokens(yield func(token) bool) {
	for t := l.next(); t.kind != tokEOF && yield(t); {
		t = l.next()
	}
}

func lex(src string) *lexer { return &lexer{src: src} }

// nesting returns 1 for an opening bracket, -1 for a closing one and 0 for any other token.
func (t token) nesting() int {
	switch t.text {
	case "(", "[", "{", "<":
		return 1
	case ")", "]", "}", ">":
		return -1
	}
	return 0
}

// replaceTokens returns src with each token replaced by what f makes of it and the token before it.
func replaceTokens(src string, f func(prev, t token) string) string {
	var out strings.Builder
	var prev token
	copied := 0
	for t := range lex(src).tokens {
		if text := f(prev, t); text != t.text {
			out.WriteString(src[copied:t.pos])
			out.WriteString(text)
			copied = t.pos + len(t.text)
		}
		prev = t
	}
	if copied == 0 {
		return src
	}
	return out.String() + src[copied:]
}

// namesValue reports whether t names a local value rather than a type: a value follows its type.
func namesValue(prev, t token) bool {
	return t.kind == tokLocal && prev.kind != tokEOF && prev.nesting() <= 0 && prev.text != "," && prev.text != "x"
}
