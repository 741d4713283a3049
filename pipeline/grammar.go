package pipeline

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// A mention is one item of a pass list, as written.
//
//	list     = [ mention { "," mention } ]
//	mention  = name [ "<" [ argument { ";" argument } ] ">" ]
//	argument = name [ "=" value ]
type mention struct {
	name      string
	arguments []string
}

func parseList(list string) ([]mention, error) {
	var mentions []mention
	rest := strings.TrimSpace(list)
	for more := rest != ""; more; {
		end := strings.IndexAny(rest+",", ",<")
		m := mention{name: strings.TrimSpace(rest[:end])}
		if m.name == "" {
			return nil, errors.New("the name of a pass is missing")
		}
		rest = rest[end:]
		if inside, ok := strings.CutPrefix(rest, "<"); ok {
			if inside, rest, ok = strings.Cut(inside, ">"); !ok {
				return nil, fmt.Errorf(`the options of %s lack their closing ">"`, m.name)
			}
			m.arguments = strings.FieldsFunc(inside, func(c rune) bool { return c == ';' })
		}
		if rest, more = strings.CutPrefix(strings.TrimSpace(rest), ","); !more && rest != "" {
			return nil, fmt.Errorf("expected a comma after the options of %s, found %q", m.name, rest)
		}
		mentions = append(mentions, m)
	}
	return mentions, nil
}

// configure returns the step that runs p with the arguments, and with defaults for the other options.
func configure(p *Pass, arguments []string) (step, error) {
	values, err := p.optionValues(arguments)
	if err != nil {
		return step{}, err
	}
	s, texts := step{pass: p, options: Options{}}, map[string]string{}
	for _, option := range p.Options {
		if option.Text {
			texts[option.Name] = values[option.Name]
		} else if s.options[option.Name], err = option.parse(values[option.Name]); err != nil {
			return step{}, fmt.Errorf("%s: %w", p.Name, err)
		}
	}
	if p.Bind != nil {
		s.pass = p.Bind(texts)
	}
	return s, nil
}

func (p *Pass) optionValues(arguments []string) (map[string]string, error) {
	values := map[string]string{}
	var names []string
	for _, option := range p.Options {
		values[option.Name], names = option.Default, append(names, option.Name)
	}
	for _, argument := range arguments {
		name, value, hasValue := strings.Cut(argument, "=")
		name = strings.TrimSpace(name)
		if _, ok := values[name]; !ok && names == nil {
			return nil, fmt.Errorf("%s has no option %q; it takes none", p.Name, name)
		} else if !ok {
			return nil, fmt.Errorf("%s has no option %q; it takes %s", p.Name, name, strings.Join(names, ", "))
		}
		if !hasValue {
			value = "true"
		}
		values[name] = strings.TrimSpace(value)
	}
	return values, nil
}

func (o Option) parse(value string) (int64, error) {
	if o.Default != "false" && o.Default != "true" {
		n, err := strconv.ParseUint(value, 10, 63)
		if err != nil {
			return 0, fmt.Errorf("the option %s needs a whole number from 0 up, not %q", o.Name, value)
		}
		return int64(n), nil
	}
	on, err := strconv.ParseBool(value)
	if err != nil {
		return 0, fmt.Errorf("the option %s is true or false, not %q", o.Name, value)
	}
	if on {
		return 1, nil
	}
	return 0, nil
}
