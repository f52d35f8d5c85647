package sweep

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/gclab/experiment"
	"example.com/gclab/result"
)

// variant is a collector with one width of references, and one value for each of its options in the plan.
type variant struct {
	collector string
	wideRefs  bool
	options   map[string]string
}

func (v variant) of(spec result.Spec) result.Spec {
	spec.Collector, spec.WideRefs, spec.Options = v.collector, v.wideRefs, v.options
	return spec
}

// variantsOf multiplies each collector by the widths of references and the values of the options that it has.
func variantsOf(catalog experiment.Catalog, collectors []string, compressed []bool, options []optionTable) ([]variant, error) {
	var variants []variant
	for _, name := range collectors {
		design, err := catalog.Collector(name)
		if err != nil {
			return nil, fmt.Errorf("collectors: %w", err)
		}
		if !design.CompressedRefs {
			variants = append(variants, variant{name, false, map[string]string{}})
			continue
		}
		for _, on := range compressed {
			variants = append(variants, variant{name, !on, map[string]string{}})
		}
	}
	for i, option := range options {
		owners, err := catalog.Owners(option.Name)
		switch {
		case err != nil:
		case !slices.ContainsFunc(owners, func(owner string) bool { return slices.Contains(collectors, owner) }):
			err = fmt.Errorf("%s is an option of %s: add that to collectors", option.Name, strings.Join(owners, " and "))
		case len(option.Values) == 0:
			err = errors.New("values is missing: give a list of text in quotes")
		case slices.ContainsFunc(options[:i], func(o optionTable) bool { return o.Name == option.Name }):
			err = fmt.Errorf("%s is named twice: put its values in one list", option.Name)
		default:
			variants, err = option.multiply(variants, owners)
		}
		if err != nil {
			return nil, fmt.Errorf("option %d: %w", i+1, err)
		}
	}
	return variants, nil
}

func (o optionTable) multiply(variants []variant, owners []string) (product []variant, err error) {
	for _, v := range variants {
		if !slices.Contains(owners, v.collector) {
			product = append(product, v)
			continue
		}
		for _, value := range o.Values {
			options := maps.Clone(v.options)
			options[o.Name] = value
			if product = append(product, variant{v.collector, v.wideRefs, options}); len(product) > maxRuns {
				return nil, errTooLarge
			}
		}
	}
	return product, nil
}

// Shard is one of Count parts of a plan. The zero value is the whole.
type Shard struct{ Index, Count int }

// ParseShard reads I/N. Schedulers count from 0 or from 1, so N/N is the same as 0/N.
func ParseShard(text string) (shard Shard, ok bool) {
	first, second, _ := strings.Cut(text, "/")
	index, badIndex := strconv.Atoi(first)
	count, badCount := strconv.Atoi(second)
	if badIndex != nil || badCount != nil || count < 1 || index < 0 || index > count {
		return Shard{}, false
	}
	return Shard{index % count, count}, true
}

// job is one run, and the name of the file for its outcome.
type job struct {
	spec    result.Spec
	name    string
	control bool
}

// identity names a run by this build. It leaves out pre-touching, which follows the memory that is free at the time.
func identity(spec result.Spec) string {
	spec.PreTouch = false
	return result.Digest(spec) + "-" + experiment.ThisBuild().Identity()
}

// jobs returns a shard's runs in order: each repeat of the whole matrix before the
// next, so that a drift in the machine's speed falls on all alike. What a plan lists twice is run once.
func (p *Plan) jobs(shard Shard) []job {
	var cases []result.Spec
	for _, s := range p.subjects {
		cases = append(cases, s.cases()...)
	}
	var jobs []job
	listed, turn := map[string]bool{}, 0
	for repeat := 1; repeat <= p.repeat; repeat++ {
		for _, c := range cases {
			turn++
			for _, v := range p.variants {
				name := fmt.Sprintf("run-%s-%d.json", identity(v.of(c)), repeat)
				if !listed[name] && turn%max(shard.Count, 1) == shard.Index {
					jobs = append(jobs, job{spec: v.of(c), name: name})
				}
				listed[name] = true
			}
		}
	}
	if open := slices.IndexFunc(jobs, func(j job) bool { return j.spec.Rate > 0 }); open >= 0 {
		idle := experiment.IdleControl(jobs[open].spec)
		jobs = append(jobs, job{idle, fmt.Sprintf("idle-%s-%d.json", identity(idle), shard.Index), true})
	}
	return jobs
}
