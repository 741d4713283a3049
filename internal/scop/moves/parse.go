package moves

import (
	"fmt"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A SyntaxError is a fault in the text of a plan. Line and Column count from 1.
type SyntaxError struct {
	Line, Column int
	Message      string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Message) }

// The greatest numbers in a plan. They keep all arithmetic on them far from overflow.
const (
	maxTile   = 1 << 24
	maxFactor = 1 << 16
	maxCopies = 256
)

var (
	tokenPattern     = regexp.MustCompile(`[^\s,;:|#()]+(,[^\s,;:|#()]+)*\([^\s()]*\)|[^\s,;:|#]+|\S`)
	loopPattern      = regexp.MustCompile(`^L\d+(\.rest|/\d+)*$`)
	namePattern      = regexp.MustCompile(`^[A-Za-z][\w.]*$`)
	alignedPattern   = regexp.MustCompile(`^(?:([\w.,]+)\((.*)\)|(.*))$`)
	summandPattern   = regexp.MustCompile(`[+-][^+-]*`)
	subscriptPattern = regexp.MustCompile(`^\+@[1-9]$`)
	shapeLinePattern = regexp.MustCompile(`^[^;#]*`)
)

// escape keeps a name in one word.
func escape(name string) string { return url.QueryEscape(name) }

// Parse reads the plans in a text. Each starts with "polly-go plan 1". A semicolon is as good as a new line.
func Parse(text string) ([]*Plan, error) {
	p := &parser{}
	for line := range strings.Lines(text) {
		p.line, p.offset = p.line+1, 0
		if comment, ok := strings.CutPrefix(line, "#"); ok && len(p.plans) > 0 {
			plan := p.plans[len(p.plans)-1]
			plan.Legend = append(plan.Legend, strings.TrimSpace(comment))
		}
		for p.text, _, _ = strings.Cut(line, "#"); p.err == nil && p.peek() != ""; {
			if !p.accept(";") {
				p.clause()
			}
		}
	}
	if p.err == nil && len(p.plans) == 0 {
		p.err = &SyntaxError{1, 1, fmt.Sprintf("expected '%s %d'", Header, Version)}
	}
	if p.err != nil {
		return nil, p.err
	}
	return p.plans, nil
}

// A parser keeps its first error, after which the text seems to be at its end.
type parser struct {
	plans []*Plan
	// text is the current line, without its comment.
	text         string
	line, offset int
	err          error
}

// next returns the next token and where it starts.
func (p *parser) next() (token string, start int) {
	at := tokenPattern.FindStringIndex(p.text[p.offset:])
	if at == nil || p.err != nil {
		return "", len(strings.TrimRight(p.text, " \t\r\n"))
	}
	return p.text[p.offset+at[0] : p.offset+at[1]], p.offset + at[0]
}

func (p *parser) peek() string {
	token, _ := p.next()
	return token
}

func (p *parser) accept(want string) bool {
	token, start := p.next()
	if token == want {
		p.offset = start + len(token)
	}
	return token == want
}

// take returns the next token, which must be as described.
func (p *parser) take(description string, fits func(string) bool) string {
	token, start := p.next()
	switch {
	case p.err != nil:
	case token == "":
		p.err = &SyntaxError{p.line, start + 1, "expected " + description}
	case !fits(token):
		p.err = &SyntaxError{p.line, start + 1, fmt.Sprintf("expected %s, not %q", description, token)}
	default:
		p.offset = start + len(token)
		return token
	}
	return ""
}

func (p *parser) keyword(word string) {
	p.take("'"+word+"'", func(token string) bool { return token == word })
}

func (p *parser) loop() string { return p.take("a loop such as L2 or L2/64", loopPattern.MatchString) }

func (p *parser) name() string { return p.take("a name", namePattern.MatchString) }

func (p *parser) number(least, most int64) (n int64) {
	p.take(fmt.Sprintf("a number from %d to %d", least, most), func(token string) bool {
		var err error
		n, err = strconv.ParseInt(token, 10, 64)
		return err == nil && n >= least && n <= most
	})
	return n
}

func (p *parser) atEnd(stops ...string) bool {
	return slices.Contains(append(stops, "", ";", ","), p.peek())
}

// list reads one item or more, up to one of the stops or the end of the move.
func list[T any](p *parser, item func() T, stops ...string) []T {
	items := []T{item()}
	for !p.atEnd(stops...) {
		items = append(items, item())
	}
	return items
}

func (p *parser) unescaped() (name string) {
	p.take("a name", func(token string) bool {
		var err error
		name, err = url.QueryUnescape(token)
		return err == nil && !p.atEnd()
	})
	return name
}

// clause reads up to a semicolon or the end of the line.
func (p *parser) clause() {
	if first, second, _ := strings.Cut(Header, " "); len(p.plans) == 0 || p.peek() == first {
		p.take(fmt.Sprintf("'%s %d'", Header, Version), func(token string) bool { return token == first })
		p.keyword(second)
		p.take(fmt.Sprint("version ", Version), func(token string) bool { return token == strconv.Itoa(Version) })
		p.plans = append(p.plans, &Plan{Nest: 1})
	} else if plan := p.plans[len(p.plans)-1]; !p.directive(plan) {
		p.moves(plan)
	}
	if p.peek() != "" {
		p.take("the end of the line", func(token string) bool { return token == ";" })
	}
}

func (p *parser) directive(plan *Plan) bool {
	switch {
	case p.accept("file"):
		plan.File = p.unescaped()
	case p.accept("function"):
		plan.Function = p.unescaped()
	case p.accept("nest"):
		plan.Nest = int(p.number(1, maxTile))
	case p.accept("variant"):
		plan.Variant = int(p.number(1, MaxVariants))
	case p.accept("shape"):
		shape := shapeLinePattern.FindString(p.text[p.offset:])
		plan.Shape, p.offset = strings.Join(strings.Fields(shape), " "), p.offset+len(shape)
	case p.accept("expect"):
		plan.Expect = map[string]int64{}
		for more := true; more; more = p.accept(",") {
			name := p.name()
			plan.Expect[name] = p.number(math.MinInt64, math.MaxInt64)
		}
	case p.accept("specialize"):
		plan.Specialize, plan.Versions, plan.SourceVersions = p.name(), list(p, p.version), false
	case p.accept("small"):
		plan.Specialize, plan.Versions, plan.SourceVersions = p.name(), list(p, p.version), true
	case p.accept("keep"):
		plan.Keep = true
	case p.accept("privatize"):
		plan.Privatize = append(plan.Privatize, list(p, p.name)...)
	case p.accept("relocate"):
		plan.Relocate = append(plan.Relocate, list(p, p.name)...)
	default:
		return false
	}
	return true
}

// moves reads "[STATEMENT:] VERB ARGUMENTS, ARGUMENTS, …".
func (p *parser) moves(plan *Plan) {
	statement, start := "", p.offset
	if word := p.peek(); namePattern.MatchString(word) && p.accept(word) && p.accept(":") {
		statement = word
	} else {
		p.offset = start
	}
	actions := p.actions()
	action := actions[p.take("a move", func(token string) bool { return actions[token] != nil })]
	for more := action != nil; more; more = p.accept(",") {
		plan.Moves = append(plan.Moves, Move{statement, action()})
	}
}

// actions returns for each verb the reader of its arguments.
func (p *parser) actions() map[string]func() Action {
	copies := func() int { return int(p.number(1, maxCopies)) }
	factor := func() int64 { return p.number(-maxFactor, maxFactor) }
	at := func() string { p.keyword("at"); return p.loop() }
	return map[string]func() Action{
		"distribute": p.distribute,
		"fuse":       func() Action { return Fuse{list(p, p.aligned)} },
		"order":      func() Action { return Order{list(p, p.loop)} },
		"sink":       func() Action { return Sink{p.loop()} },
		"shift":      func() Action { return Shift{p.loop(), factor()} },
		"skew":       func() Action { return Skew{p.loop(), p.loop(), factor()} },
		"tile":       p.tile,
		"peel":       func() Action { return Peel{p.loop(), at()} },
		"split": func() Action {
			split := Split{Loops: list(p, p.loop, "at"), At: at()}
			p.keyword("into")
			split.Into = list(p, p.name)
			return split
		},
		"parallel":  func() Action { return Parallel{p.loop()} },
		"thread":    func() Action { return Thread{p.loop()} },
		"vectorize": func() Action { return Vectorize{p.loop(), copies(), p.accept("ordered")} },
		"jam":       func() Action { return Jam{p.loop(), copies()} },
		"unroll":    func() Action { return Unroll{p.loop(), copies()} },
		"pack":      func() Action { return Pack{list(p, p.name, "at"), at()} },
	}
}

func (p *parser) distribute() Action {
	var d Distribute
	if p.atEnd() || loopPattern.MatchString(p.peek()) {
		d.Loop = p.loop()
	}
	for more := !p.atEnd(); more; more = p.accept("|") {
		d.Groups = append(d.Groups, list(p, p.name, "|"))
	}
	return d
}

func (p *parser) tile() Action {
	loops := Alignment{p.aligned()}
	for !p.atEnd() && namePattern.MatchString(p.peek()[:1]) {
		loops = append(loops, p.aligned())
	}
	return Tile{loops, p.number(1, maxTile)}
}

func (p *parser) aligned() (a Aligned) {
	p.take("a loop such as L2, L2+1 or S1(L2+2*L1)", func(token string) (ok bool) {
		a, ok = parseAligned(token)
		return ok
	})
	return a
}

func parseAligned(token string) (a Aligned, ok bool) {
	match := alignedPattern.FindStringSubmatch(token)
	if match[1] != "" {
		a.Statements = strings.Split(match[1], ",")
	}
	summands := summandPattern.FindAllString("+"+match[2]+match[3], -1)
	a.Loop = summands[0][1:]
	for _, summand := range summands[1:] {
		if subscriptPattern.MatchString(summand) && a.Subscript == 0 {
			a.Subscript = int(summand[2] - '0')
			continue
		}
		number, loop, isProduct := strings.Cut(summand, "*")
		if loopPattern.MatchString(summand[1:]) {
			number, loop, isProduct = summand[:1]+"1", summand[1:], true
		}
		n, err := strconv.ParseInt(number, 10, 64)
		switch {
		case err != nil || n < -maxFactor || n > maxFactor || isProduct && !loopPattern.MatchString(loop):
			return a, false
		case isProduct:
			a.Skew = append(a.Skew, Term{n, loop})
		default:
			a.Shift += n
		}
	}
	return a, loopPattern.MatchString(a.Loop)
}

func (p *parser) version() int64 { return p.number(1, maxTile) }
