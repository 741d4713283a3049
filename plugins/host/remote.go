package host

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/polly-go/polly-go/pipeline"
	"github.com/polly-go/polly-go/plugins/internal/wire"
	pb "github.com/polly-go/polly-go/proto/pollygo/v1"
)

// The built-in passes that build the models and that use them up.
const (
	modelPass   = "scopinfo"
	codegenPass = "codegen"
)

// A remote is one pass of a plugin.
type remote struct {
	*pb.Pass
	process *process
}

var validName = regexp.MustCompile(`^[a-z][a-z0-9-]*$`)

// validate checks what a plugin says of itself.
func validate(passes []*pb.Pass) error {
	if len(passes) == 0 {
		return errors.New("it has no passes")
	}
	for i, p := range passes {
		name := p.GetName()
		switch {
		case !validName.MatchString(name) || name == "scops":
			return fmt.Errorf("%q cannot name a pass: use lower-case letters, digits and hyphens", name)
		case slices.ContainsFunc(passes[:i], func(other *pb.Pass) bool { return other.GetName() == name }):
			return fmt.Errorf("it has two passes called %s", name)
		case p.GetProduces() < pb.Pass_PRODUCT_REMARKS || p.GetProduces() > pb.Pass_PRODUCT_UNIT:
			return fmt.Errorf("its pass %s does not say what it produces", name)
		}
		for _, option := range p.GetOptions() {
			if !validName.MatchString(option.GetName()) || !validDefault(option) {
				return fmt.Errorf("the option %q of its pass %s needs a plain name, a type and a default of that type", option.GetName(), name)
			}
		}
	}
	return nil
}

func validDefault(option *pb.Option) bool {
	switch value := option.GetDefaultValue(); option.GetType() {
	case pb.Option_TYPE_SWITCH:
		return value == "true" || value == "false"
	case pb.Option_TYPE_NUMBER:
		_, err := strconv.ParseUint(value, 10, 63)
		return err == nil
	}
	return option.GetType() == pb.Option_TYPE_TEXT
}

// pass returns the pass for the pipeline, with the given values of its text options.
func (r *remote) pass(texts map[string]string) *pipeline.Pass {
	p := &pipeline.Pass{
		Name: r.GetName(), Doc: r.GetDoc(), Requires: r.GetRequires(), FollowedBy: r.GetFollowedBy(),
		Trusted: r.GetTrusted(), ReplacesIR: r.GetProduces() == pb.Pass_PRODUCT_FUNCTION, Bind: r.pass,
		Run: func(ctx context.Context, u *pipeline.Unit, numbers pipeline.Options) error {
			return r.run(ctx, u, r.optionTexts(texts, numbers))
		},
	}
	if r.GetProduces() == pb.Pass_PRODUCT_MODELS && len(p.Requires) == 0 {
		p.Requires = []string{modelPass}
	}
	for _, o := range r.GetOptions() {
		p.Options = append(p.Options, pipeline.Option{
			Name: o.GetName(), Doc: o.GetDoc(), Default: o.GetDefaultValue(), Text: o.GetType() == pb.Option_TYPE_TEXT,
		})
	}
	return p
}

func (r *remote) optionTexts(texts map[string]string, numbers pipeline.Options) map[string]string {
	options := map[string]string{}
	maps.Copy(options, texts)
	for _, o := range r.GetOptions() {
		switch name := o.GetName(); o.GetType() {
		case pb.Option_TYPE_SWITCH:
			options[name] = strconv.FormatBool(numbers[name] != 0)
		case pb.Option_TYPE_NUMBER:
			options[name] = strconv.FormatInt(numbers[name], 10)
		default:
			options[name] = wire.Text(options[name])
		}
	}
	return options
}

func (r *remote) run(ctx context.Context, u *pipeline.Unit, options map[string]string) error {
	if r.GetProduces() == pb.Pass_PRODUCT_MODELS && len(u.Scops) == 0 {
		return nil
	}
	services := r.process.host.services
	id := services.open(u, r.GetTrusted())
	defer services.close(id)
	sent := wire.EncodeUnit(u)
	reply, err := r.process.run(ctx, &pb.RunRequest{
		PassName: r.GetName(), Options: options, Unit: sent, HostAddress: services.address, RunId: id,
	})
	if err != nil {
		return err
	}
	return accept(u, r.GetProduces(), sent, reply)
}
