package scan

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/ref"
)

// An InState is one instance of a data source, or of a resource, that keeps a Key Vault secret in state.
type InState struct {
	// Secret is empty if it could not be worked out.
	Secret        ref.Secret
	Address, File string
	Line          int
	// Read is the place that a data source's reads have in a [code.Reading].
	Read code.Place
	// WrittenBy is the address of a resource in the same code that may write a data source's secret, if there is one.
	WrittenBy string
}

// checkReadInState warns of a data source that gives a secret's value. That of azurerm_key_vault_certificate gives only
// the public part.
func (a *analysis) checkReadInState(i *instance) {
	if i.resourceType() == secretType || i.resourceType() == "azurerm_key_vault_certificate_data" {
		a.findings.add(fault{
			placeOf(i.TypeRange), SecretInState, "a data source keeps the secret's value in state",
			`replace it with ephemeral "` + strings.TrimSuffix(i.resourceType(), "_data") + `", and pass the value only to write-only arguments`,
		}, i.address)
		a.inState = append(a.inState, i)
	}
}

// checkGeneratedInState warns of a secret whose value a managed generator makes. A key is left alone, since it must not
// be renewed.
func (a *analysis) checkGeneratedInState(i *instance) {
	if i.resourceType() != secretType {
		return
	}
	u := &use{of: i, value: field{[]string{"value"}, i.placeOf("value"), i.argument("value")}}
	marks := derivedMarks(u.value.Value)
	for _, from := range sourcesOf(marks) {
		if from.of != nil && passwordType.MatchString(from.of.resourceType()) && !u.suggestsKey(from, marks) {
			a.findings.add(fault{
				u.value.at, SecretInState, from.of.name + " keeps the secret's value in state, and nothing renews it",
				`make this workspace the secret's producer, with ephemeral "random_password" and value_wo; see "Terraform generates it" in docs/reference/patterns.md`,
			}, i.address)
		}
	}
}

var passwordType = regexp.MustCompile(`^random_(password|string)$`)

// secretsInState names the secret of each data source that was warned of.
func (a *analysis) secretsInState() (all []InState) {
	if len(a.inState) == 0 {
		return nil
	}
	// A write to an unknown vault is kept under the empty vault, since it may be to any.
	type key struct{ vault, name string }
	writers := map[key]string{}
	for _, i := range a.managedSecrets {
		name := a.secretOf(i).name
		writers[key{name.Vault, name.Name}] = i.address
	}
	for _, i := range a.inState {
		s := a.secretOf(i)
		read := InState{Secret: s.id, Address: i.address, File: i.TypeRange.Filename, Line: i.TypeRange.Start.Line, Read: a.placeOfRead(i)}
		if s.id != "" {
			read.WrittenBy = cmp.Or(writers[key{s.name.Vault, s.name.Name}], writers[key{"", s.name.Name}])
		}
		all = append(all, read)
	}
	return all
}

// plainWrites names the secret of each resource that writes it with value, and not with value_wo.
func (a *analysis) plainWrites() (all []InState) {
	for _, i := range a.managedSecrets {
		if !i.argument("value").IsNull() {
			at := i.placeOf("value").stored()
			all = append(all, InState{Secret: a.secretOf(i).id, Address: i.address, File: at.File, Line: at.Line})
		}
	}
	return all
}
