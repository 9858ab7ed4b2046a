package scan

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/ref"
)

const secretType = "azurerm_key_vault_secret" //nolint:gosec // A type's name, not a credential.

// A secret is the one that a block reads or writes.
type secret struct {
	// id is empty if there is a fault.
	id    ref.Secret
	fault *fault
	// marks are those of its name and its vault's.
	marks cty.ValueMarks
}

// A directory names secrets.
type directory struct {
	// vaults are [Options.Vaults].
	vaults map[string]string
	used   map[string]bool
	known  map[*instance]secret
}

func (d *directory) secretOf(i *instance) secret {
	if _, ok := d.known[i]; !ok {
		d.known[i] = d.name(i)
	}
	return d.known[i]
}

func (d *directory) name(i *instance) secret {
	vault, vaultMarks, f := d.vaultOf(i)
	name := i.argument("name")
	s := secret{fault: f, marks: cty.NewValueMarks(vaultMarks, derive(name))}
	text, ok := textOf(name)
	if !ok {
		s.fault = unknown(i.placeOf("name"), UnknownSecret, "the secret's name", derive(name), "write it as text, or build it from root variables")
	}
	if s.fault == nil {
		var err error
		if s.id, err = ref.NewSecret(vault, text); err != nil {
			what, remedy, _ := strings.Cut(err.Error(), "; ")
			s.fault = &fault{placeOf(i.TypeRange), UnknownSecret, what, remedy + "; if the workspace has other values than the code, give them with --var"}
		}
	}
	return s
}

var vaultID = regexp.MustCompile(`(?i)/providers/Microsoft\.KeyVault/vaults/([^/]+)/?$`)

// vaultOf goes by the code, and by the options only where that leaves the name open.
func (d *directory) vaultOf(i *instance) (string, cty.ValueMarks, *fault) {
	id := i.argument("key_vault_id")
	if text, _ := textOf(id); vaultID.MatchString(text) {
		return vaultID.FindStringSubmatch(text)[1], derive(id), nil
	}
	addresses, marks := []string{i.address}, derive(id)
	if from, ok := sourceOf(id); ok && isVault(from) {
		name := from.of.argument("name")
		if text, ok := textOf(name); ok {
			return text, cty.NewValueMarks(marks, derive(name)), nil
		}
		addresses, marks = append(addresses, from.of.address), derive(name)
	} else if ok {
		addresses = append(addresses, from.String())
	}
	address := addresses[len(addresses)-1]
	switch names := d.given(addresses); len(names) {
	case 1:
		return names[0], background(id), nil
	case 0:
		f := unknown(i.placeOf("key_vault_id"), UnknownVault, "the vault's name", marks, "")
		f.remedy = "give --vault " + shellWord(address+"=NAME")
		return "", nil, f
	default:
		return "", nil, &fault{i.placeOf("key_vault_id"), UnknownVault, fmt.Sprintf("--vault gives %s the names %s", address, strings.Join(names, " and ")), "keep one"}
	}
}

func isVault(from source) bool {
	if from.is("azapi_resource", "id") {
		kind, _ := textOf(from.of.argument("type"))
		return strings.HasPrefix(strings.ToLower(kind), "microsoft.keyvault/vaults@")
	}
	return from.is("azurerm_key_vault", "id")
}

// given returns the names that the options have for any of the addresses.
func (d *directory) given(addresses []string) []string {
	var names []string
	for pattern, name := range d.vaults {
		if plan.Pattern(pattern).CoversAny(addresses) {
			d.used[pattern], names = true, append(names, strings.ToLower(name))
		}
	}
	return distinct(names)
}

func (d *directory) unused() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(d.vaults)), func(pattern string) bool { return d.used[pattern] })
}

func shellWord(word string) string {
	if strings.Contains(word, "[") {
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return word
}

// pinned returns the fault of a read that a new version would not reach.
func (d *directory) pinned(read *instance) *fault {
	version := read.argument("version")
	if isBlank(version) {
		return nil
	}
	// The version of a block that writes the same secret, or reads its newest, moves along.
	if from, _ := sourceOf(version); from.is(secretType, "version") && d.secretOf(from.of).id == d.secretOf(read).id &&
		(from.of.Type == "resource" || isBlank(from.of.argument("version"))) {
		return nil
	}
	what := "a hard-coded version"
	if !version.IsKnown() {
		what = "a version that need not be the newest"
	}
	return &fault{read.placeOf("version"), SecretPinned, "the secret is read at " + what + ", so a bump would send the old value again", "remove version"}
}

// waitsFor reports whether Terraform evaluates the instance only after it has applied the writer.
func (i *instance) waitsFor(writer *instance) bool {
	for _, name := range []string{"name", "key_vault_id", "version"} {
		if derive(i.argument(name)).Has(after{writer.block}) {
			return true
		}
	}
	for ; i != nil; i = i.scope.call {
		for _, t := range references(i.Body.Attributes["depends_on"]) {
			if plan.Pattern(i.scope.prefix()+spell(t)).CoversAny([]string{writer.address}) || derive(i.scope.reference(t, nil)).Has(after{writer.block}) {
				return true
			}
		}
	}
	return false
}

// placeOf returns that of an argument, or of the block if it has none.
func (b *block) placeOf(argument string) place {
	if attribute := b.Body.Attributes[argument]; attribute != nil {
		return placeOf(attribute.SrcRange)
	}
	return placeOf(b.TypeRange)
}
