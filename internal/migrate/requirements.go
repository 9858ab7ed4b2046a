package migrate

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/wobump/wobump/internal/lists"
)

// lockFile holds the versions of the providers that a root module has installed.
const lockFile = ".terraform.lock.hcl"

// A requirement is a constraint on the version of a provider, or of Terraform if source is empty.
type requirement struct {
	source, constraint string
	at                 hcl.Range
}

// requirementsOf returns those of a root module, of its local modules and of its lock file.
func requirementsOf(root *rootModule) (all []requirement) {
	seen := map[*module]bool{}
	for _, s := range root.scopes {
		if !seen[s.module] {
			seen[s.module], all = true, append(all, s.requirements()...)
		}
	}
	if _, lock, err := root.Parse(path.Join(root.scopes[0].dir, lockFile)); err == nil {
		for _, b := range lock.Blocks {
			if locked := b.Body.Attributes["version"]; locked != nil && len(b.Labels) == 1 {
				all = append(all, requirement{shortSource(b.Labels[0]), literalText(locked.Expr), locked.SrcRange})
			}
		}
	}
	return all
}

func (m *module) requirements() (all []requirement) {
	for _, b := range m.blocks {
		for _, a := range b.arguments {
			switch {
			case b.Type == "terraform" && a.Name == "required_version":
				all = append(all, requirement{"", literalText(a.Expr), a.SrcRange})
			case b.Type == "terraform" && a.within == "required_providers":
				all = append(all, requirement{m.providerSource(a.Name), cmp.Or(literalText(a.Expr), entryOf(a.Expr, "version")), a.SrcRange})
			case b.Type == "provider" && a == b.argument("version"):
				all = append(all, requirement{m.providerSource(b.label()), literalText(a.Expr), a.SrcRange})
			}
		}
	}
	return all
}

// entryOf returns an entry of an object that is written out, or "".
func entryOf(expr hclsyntax.Expression, key string) string {
	if parts := partsAt(expr, keys{key}); len(parts) == 1 && len(parts[0].keys) == 1 {
		return literalText(parts[0].expr)
	}
	return ""
}

// providerSource returns the provider that a module means by a name, as namespace/type.
func (m *module) providerSource(name string) string {
	for _, b := range m.blocks {
		if required := b.nestedArgument("required_providers", name); required != nil && entryOf(required.Expr, "source") != "" {
			return shortSource(entryOf(required.Expr, "source"))
		}
	}
	return "hashicorp/" + name
}

// providerSource returns the provider of a resource.
func (b *block) providerSource() string {
	name, _, _ := strings.Cut(b.resourceType(), "_")
	if chosen := b.argument("provider"); chosen != nil && b.module.references[chosen.Expr] != nil {
		name = b.module.references[chosen.Expr].Traversal.RootName()
	}
	return strings.TrimSuffix(b.module.providerSource(name), "-beta")
}

// shortSource leaves out the registry, since a mirror serves the same provider.
func shortSource(source string) string {
	parts := append([]string{"hashicorp"}, strings.Split(strings.ToLower(source), "/")...)
	return strings.Join(lists.Last(parts, 2), "/")
}

var versionNumber = regexp.MustCompile(`\d+(\.\d+){0,2}`)

// forbiddenBy returns a requirement that allows neither the provider's release nor a later one, or nil.
func (p provider) forbiddenBy(all []requirement) *requirement {
	first := version.Must(version.NewVersion(p.since))
	for _, r := range all {
		constraints, err := version.NewConstraint(r.constraint)
		if strings.TrimSuffix(r.source, "-beta") != p.source || err != nil {
			continue
		}
		// If any later release is allowed, then so is one that the constraint names, or the next after it.
		candidates := []*version.Version{first}
		for _, number := range append(versionNumber.FindAllString(r.constraint, -1), p.since) {
			if v, err := version.NewVersion(number); err == nil {
				s := v.Segments64()
				next, _ := version.NewVersion(fmt.Sprintf("%d.%d.%d", s[0], s[1], s[2]+1))
				candidates = append(candidates, v, cmp.Or(next, v))
			}
		}
		if !slices.ContainsFunc(candidates, func(v *version.Version) bool { return v.GreaterThanOrEqual(first) && constraints.Check(v) }) {
			return &r
		}
	}
	return nil
}

func (p provider) name() string { return cmp.Or(p.source, "Terraform") }

// remedy says how to allow a later release.
func (r *requirement) remedy() string {
	if path.Base(r.at.Filename) == lockFile {
		return `run "terraform init -upgrade" in ` + path.Dir(r.at.Filename)
	}
	return "raise that version constraint"
}
