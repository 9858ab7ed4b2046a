package migrate

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/wobump/wobump/internal/scan"
)

// This file has the refusals that follow from one move alone.

// switchRefusal says why a resource must keep a plain argument, or returns nil.
func switchRefusal(s *scope, plain *argument, t twin) *refusal {
	resource := plain.of
	if source := resource.providerSource(); source != t.source {
		return refuse(NoTwin, fmt.Sprintf("only %s is known to have %s, and this resource is from %s", t.source, t.name, source), "use that provider, or switch to a write-only argument by hand")
	}
	if ignored := resource.ignoring(plain.Name, t.name, t.version); ignored != nil {
		return refuse(ArgumentIgnored,
			fmt.Sprintf("ignore_changes (%s) covers %s, so the resource may have a different value than the vault, and the rewrite would overwrite it", where(ignored.SrcRange), plain.Name),
			"make sure that the vault has the right value, remove the argument from ignore_changes, and run wobump migrate again")
	}
	if reader := resource.readerOf(plain.Name); reader != nil {
		if reader.in.Name == "replace_triggered_by" {
			return refuse(ArgumentRead, fmt.Sprintf("the rewrite would make Terraform replace %s (%s)", reader.in.of.name, where(reader.SrcRange)), "name another attribute in its replace_triggered_by, and run wobump migrate again")
		}
		return refuse(ArgumentRead,
			fmt.Sprintf("%s (%s) may read %s, and would get null after the rewrite, with no error", reader.in.of.name, where(reader.SrcRange), plain.Name),
			"change it to read only the other attributes that it needs, and run wobump migrate again")
	}
	return providerRefusal(s, plain)
}

// ignoring returns the resource's ignore_changes if that covers any of some arguments, or a part of one.
func (b *block) ignoring(names ...string) *argument {
	ignored := b.nestedArgument("lifecycle", "ignore_changes")
	if ignored == nil || hcl.ExprAsKeyword(ignored.Expr) == "all" {
		return ignored
	}
	// Old code has the entries in quotes, so they are compared as text.
	for _, entry := range b.module.operands[ignored.Expr] {
		if name := firstWord.Find(entry.Range().SliceBytes(b.file.text)); slices.Contains(append(names, "*"), string(name)) {
			return ignored
		}
	}
	return nil
}

var firstWord = regexp.MustCompile(`[\w*]+`)

// readerOf returns a reference that may give one of a resource's attributes, or nil.
func (b *block) readerOf(attribute string) *reference {
	for _, r := range b.module.readers[b.name] {
		if r.mayTake(b, attribute) {
			return r
		}
	}
	for _, r := range slices.Concat(b.module.readers["self."+attribute], b.module.readers["self"]) {
		if r.in.of == b {
			return r
		}
	}
	return nil
}

// providerRefusal knows the resources for which a switch goes wrong because of another of their arguments.
func providerRefusal(s *scope, plain *argument) *refusal {
	for _, a := range plain.of.arguments {
		switch {
		case a.Name == "azuread_authentication_only" && s.constant(a.Expr).text != "false":
			return refuse(TwinUnsafe,
				fmt.Sprintf("with azuread_authentication_only (%s), any change to %s makes the plan fail, and the rewrite is such a change", where(a.SrcRange), plain.Name),
				"if azuread_authentication_only is false, write it as a literal false; if it is true, the server needs no password")
		case a.within == "" && otherMap[plain.Name] != "" && strings.TrimSuffix(a.Name, "_wo") == otherMap[plain.Name]:
			return refuse(TwinUnsafe,
				fmt.Sprintf("the Kubernetes secret also has %s (%s), and editing that would write the old %s to the cluster again", a.Name, where(a.SrcRange), plain.Name),
				"keep everything in one of the two maps, and run wobump migrate again")
		}
	}
	return nil
}

// otherMap pairs the two maps of a Kubernetes secret.
var otherMap = map[string]string{"data": "binary_data", "binary_data": "data"}

// valueRefusal refuses a value that can change without a new version of a secret. A plain argument sends such a change at once,
// and its twin would not.
func (t *trace) valueRefusal(name string) *refusal {
	switch other := cmp.Or(t.generator, t.sensitiveVariable); {
	case t.choice != nil:
		return refuse(NotAlwaysSecret,
			fmt.Sprintf("the expression at %s may give %s a value that is not a secret, and no rotation would send that value", where(t.choice.Range()), name),
			"pass the secret directly, with no condition or fallback, and run wobump migrate again")
	case other != nil:
		return otherSource(name, other.name)
	}
	return nil
}

func otherSource(name, source string) *refusal {
	return refuse(OtherSource,
		fmt.Sprintf("%s also uses %s, and after the rewrite Terraform would stop sending changes to that value", name, source),
		"move that value to a separate argument or resource, or store it in Key Vault, and run wobump migrate again")
}

// sourceRefusal says why a data source cannot become an ephemeral resource, or returns nil.
func (root *namedRoot) sourceRefusal(t *trace) *refusal {
	for _, source := range t.sources {
		writer := root.writtenBy[source]
		for _, a := range source.arguments {
			switch {
			case a.Name == "version":
				return refuse(Reason(scan.SecretPinned), fmt.Sprintf("the secret is read at a fixed version (%s), so a rotation may send the old value again", where(a.SrcRange)), "remove the version argument, and run wobump migrate again")
			case a.within == "lifecycle":
				return refuse(SourceUnsuited, fmt.Sprintf("%s has a precondition or postcondition (%s), which may use attributes that an ephemeral resource does not have", source.name, where(a.SrcRange)), "remove the conditions, run wobump migrate again, and put back the conditions that still work")
			}
			writer = cmp.Or(writer, a.writerOfSecret())
		}
		if writer != "" {
			return refuse(SourceUnsuited,
				fmt.Sprintf("%s may read the secret back from %s, and an ephemeral resource does not wait for that write", source.name, writer),
				`make this workspace the secret's producer (see "Terraform generates it" in docs/reference/patterns.md); if that resource writes to another vault, name the vault with --vault`)
		}
	}
	return nil
}

// writerOfSecret names a resource that writes a secret and that the argument refers to, or returns "".
func (a *argument) writerOfSecret() string {
	for _, r := range a.references {
		if b := r.target(); b != nil && b.Type == "resource" && slices.Contains([]string{"azurerm_key_vault_secret", "azurerm_key_vault_certificate"}, b.resourceType()) {
			return b.name
		}
	}
	return ""
}
