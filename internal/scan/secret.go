package scan

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/ref"
)

const secretType = "azurerm_key_vault_secret" //nolint:gosec // A type's name, not a credential.

// secretValues has the types that name a Key Vault secret, each with the attributes that hold its value. A certificate's
// versions are those of the secret of its name.
var secretValues = map[string][]string{
	secretType:                           {"value"},
	"azurerm_key_vault_certificate":      {"pem", "key", "hex", "certificate_data", "certificate_data_base64"},
	"azurerm_key_vault_certificate_data": {"pem", "key", "hex"},
}

func (b *block) namesSecret() bool { return secretValues[b.resourceType()] != nil }

func (b *block) readsSecret() bool { return b.Type != "resource" && b.namesSecret() }

// isSecretValue reports whether the source is the value that a block reads from Key Vault.
func (s source) isSecretValue() bool {
	return s.of != nil && s.of.readsSecret() && slices.Contains(secretValues[s.of.resourceType()], strings.TrimPrefix(s.path, separator))
}

// A resolvedSecret is the Key Vault secret that a block reads or writes.
type resolvedSecret struct {
	// id is empty if there is a fault.
	id    ref.Secret
	fault *fault
	// name has each part that is known and valid.
	name code.SecretName
	// marks are those of the secret's name and of its vault's name.
	marks cty.ValueMarks
}

// A secretResolver works out which secret each block reads or writes.
type secretResolver struct {
	// vaults are [Options.Vaults].
	vaults     map[string]string
	usedVaults map[string]bool
	resolved   map[*instance]resolvedSecret
}

func newSecretResolver(vaults map[string]string) secretResolver {
	return secretResolver{vaults: vaults, usedVaults: map[string]bool{}, resolved: map[*instance]resolvedSecret{}}
}

func (r *secretResolver) secretOf(i *instance) resolvedSecret {
	if _, ok := r.resolved[i]; !ok {
		r.resolved[i] = r.resolve(i)
	}
	return r.resolved[i]
}

func (r *secretResolver) resolve(i *instance) resolvedSecret {
	vault, vaultMarks, f := r.vaultOf(i)
	name := i.attribute("name", i.TypeRange)
	s := resolvedSecret{fault: f, marks: cty.NewValueMarks(vaultMarks, derivedMarks(name))}
	text, ok := textOf(name)
	if !ok {
		s.fault = unknownFault(i.placeOf("name"), UnknownSecret, "the secret's name", derivedMarks(name), "write it as a literal string, or build it from root variables")
	}
	if s.fault == nil {
		var err error
		if s.id, err = ref.NewSecret(vault, text); err != nil {
			what, remedy, _ := strings.Cut(err.Error(), "; ")
			s.fault = &fault{placeOf(i.TypeRange), UnknownSecret, what, remedy + "; if the workspace sets other values than the code, pass them with --var"}
		}
	}
	if s.fault != nil {
		s.name.Unread = s.fault.message
	}
	// Text that is no valid name may be a misplaced value, and is not kept.
	if id, err := ref.NewSecret(vault, "any"); err == nil {
		s.name.Vault = id.Vault()
	}
	if id, err := ref.NewSecret("any", text); err == nil {
		_, s.name.Name = id.Split()
	}
	return s
}

var vaultID = regexp.MustCompile(`(?i)/providers/Microsoft\.KeyVault/vaults/([^/]+)/?$`)

// vaultOf returns the name of a block's vault. It takes that from --vault only if the code does not show it.
func (r *secretResolver) vaultOf(i *instance) (string, cty.ValueMarks, *fault) {
	id := i.argument("key_vault_id")
	text, _ := textOf(id)
	for _, end := range marksOf[endsWith](id.Marks()) {
		// The end of an id shows less than the whole, so --vault may still name the vault.
		if len(r.namesFromOptions([]string{i.address})) == 0 {
			text = string(end)
		}
	}
	if found := vaultID.FindStringSubmatch(text); found != nil {
		return found[1], derivedMarks(id), nil
	}
	addresses, marks := []string{i.address}, derivedMarks(id)
	if from, ok := sourceOf(id); ok && isVault(from) {
		name := from.of.attribute("name", from.of.TypeRange)
		if text, ok := textOf(name); ok {
			return text, cty.NewValueMarks(marks, derivedMarks(name)), nil
		}
		addresses, marks = append(addresses, from.of.address), derivedMarks(name)
	} else if ok {
		addresses = append(addresses, from.String())
	}
	address := addresses[len(addresses)-1]
	switch names := r.namesFromOptions(addresses); len(names) {
	case 1:
		return names[0], marksWithoutIdentity(id), nil
	case 0:
		f := unknownFault(i.placeOf("key_vault_id"), UnknownVault, "the vault's name", marks, "")
		f.remedy = "add --vault " + shellWord(address+"=NAME")
		return "", nil, f
	default:
		return "", nil, &fault{i.placeOf("key_vault_id"), UnknownVault, fmt.Sprintf("--vault gives %s the names %s", address, strings.Join(names, " and ")), "keep only one of these --vault flags"}
	}
}

func isVault(from source) bool {
	if from.is("azapi_resource", "id") {
		kind, _ := textOf(from.of.argument("type"))
		return strings.HasPrefix(strings.ToLower(kind), "microsoft.keyvault/vaults@")
	}
	return from.is("azurerm_key_vault", "id")
}

// namesFromOptions returns the vault names that --vault gives for any of the addresses.
func (r *secretResolver) namesFromOptions(addresses []string) []string {
	var names []string
	for pattern, name := range r.vaults {
		if plan.Pattern(pattern).CoversAny(addresses) {
			r.usedVaults[pattern], names = true, append(names, strings.ToLower(name))
		}
	}
	return distinct(names)
}

func (r *secretResolver) unusedVaults() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.vaults)), func(pattern string) bool { return r.usedVaults[pattern] })
}

func shellWord(word string) string {
	if strings.Contains(word, "[") {
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return word
}

// pinnedFault returns a fault unless a read is certain to ask for its secret's newest version.
func (r *secretResolver) pinnedFault(read *instance) *fault {
	what := map[code.Answer]string{code.Yes: "a hard-coded version", code.Maybe: "a version that may not be the newest"}[r.pinned(read)]
	if what == "" {
		return nil
	}
	return &fault{read.placeOf("version"), SecretPinned, "the secret is read at " + what + ", so a rotation would send the old value again", "remove the version argument"}
}

// placeOf returns where an argument is set, or where the block begins if it is not set.
func (b *block) placeOf(argument string) place {
	if attribute := b.Body.Attributes[argument]; attribute != nil {
		return placeOf(attribute.SrcRange)
	}
	return placeOf(b.TypeRange)
}
