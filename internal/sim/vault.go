package sim

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Vault is one Key Vault. Names of vaults and secrets compare without case.
type Vault struct {
	world    *World
	name     string
	settings VaultSettings
	secrets  map[string]*secret // by lower-case name
	names    []string           // the keys of secrets, sorted
	limit    limit              // of listings
}

// VaultSettings are a vault's switches.
type VaultSettings struct {
	Forbidden    bool          // the server has no role on the vault, and gets 403
	RoleBySecret bool          // its role covers each secret but not the vault, so only the vault's list gives 403
	NotFound     bool          // an unknown secret's versions give 404, not an empty list
	ClockOffset  time.Duration // how far the vault's clock is ahead, for versions written from now on
}

// VersionSpec says how a new version differs from an ordinary one.
type VersionSpec struct {
	Disabled    bool
	NotBefore   time.Time
	Expires     time.Time
	Age         time.Duration // it was written this long ago
	ListedAfter time.Duration // lists lack it for this long
}

// Version is one version of a secret.
type Version struct {
	Vault     string
	Secret    string
	ID        string
	Value     string
	Created   time.Time // in whole seconds, by the vault's clock
	Updated   time.Time // likewise; when it was made, or an attribute was last set
	Disabled  bool
	NotBefore time.Time
	Expires   time.Time

	eventID string
	written time.Time // by the true clock
	listed  time.Time
}

type secret struct {
	versions []Version // the current one last
	deleted  bool
}

// Vault returns the named vault, which comes into being on first use. Until
// then its host name does not resolve.
func (w *World) Vault(name string) *Vault {
	defer w.enter()()
	return w.vault(name)
}

// URL is the address to give the SDK.
func (v *Vault) URL() string { return vaultURL(v.name) }

// ID is the vault's resource id, which azurerm calls key_vault_id.
func (v *Vault) ID() string { return vaultResourceID(v.name) }

// Configure changes the vault's switches.
func (v *Vault) Configure(edit func(*VaultSettings)) {
	defer v.world.enter()()
	edit(&v.settings)
}

// Set writes a new version of a secret, with a planted value. No event is sent:
// give [Version.Event] to [Subscription.Deliver] for that. A deleted secret is
// purged first, so its history starts again.
func (v *Vault) Set(name string) Version { return v.SetWith(name, VersionSpec{}) }

// SetWith is Set for a version that is out of the ordinary.
func (v *Vault) SetWith(name string, spec VersionSpec) Version {
	defer v.world.enter()()
	return v.write(name, v.world.plant("secret"), spec)
}

// Versions returns a secret's versions, oldest first; none if it is deleted.
func (v *Vault) Versions(name string) []Version {
	defer v.world.enter()()
	return slices.Clone(v.versions(name))
}

// SetEnabled enables or disables a version.
func (v *Vault) SetEnabled(version Version, enabled bool) {
	v.edit(version, func(stored *Version) { stored.Disabled = !enabled })
}

// SetExpiry moves a version's expiry. As in Azure, that makes no new version and no event.
func (v *Vault) SetExpiry(version Version, expires time.Time) {
	v.edit(version, func(stored *Version) { stored.Expires = expires })
}

// Restore brings a secret back from a backup that was made when version was its newest. The later versions vanish,
// and no event tells of it.
func (v *Vault) Restore(version Version) {
	defer v.world.enter()()
	kept := v.versions(version.Secret)[:v.indexOf(version)+1]
	v.secrets[strings.ToLower(version.Secret)] = &secret{versions: kept}
}

func (v *Vault) edit(version Version, change func(*Version)) {
	defer v.world.enter()()
	stored := &v.versions(version.Secret)[v.indexOf(version)]
	change(stored)
	stored.Updated = v.stamp(v.world.now)
}

// stamp returns a time as the vault records it.
func (v *Vault) stamp(t time.Time) time.Time {
	return t.Add(v.settings.ClockOffset).Truncate(time.Second)
}

func (v *Vault) indexOf(version Version) int {
	i := slices.IndexFunc(v.versions(version.Secret), func(other Version) bool { return other.ID == version.ID })
	if i < 0 {
		panic(fmt.Sprintf("sim: %s/%s has no version %s", v.name, version.Secret, version.ID))
	}
	return i
}

// Delete soft-deletes a secret.
func (v *Vault) Delete(name string) { v.setDeleted(name, true) }

// Recover brings a deleted secret back, with its old versions and times.
func (v *Vault) Recover(name string) { v.setDeleted(name, false) }

func (v *Vault) setDeleted(name string, deleted bool) {
	defer v.world.enter()()
	s, ok := v.secrets[strings.ToLower(name)]
	if !ok {
		panic(fmt.Sprintf("sim: vault %s has no secret %s", v.name, name))
	}
	s.deleted = deleted
}

func (v *Vault) versions(name string) []Version {
	if s := v.secrets[strings.ToLower(name)]; s != nil && !s.deleted {
		return s.versions
	}
	return nil
}

func (v *Vault) write(name, value string, spec VersionSpec) Version {
	w := v.world
	written := w.now.Add(-spec.Age)
	version := Version{
		Vault:     v.name,
		Secret:    name,
		ID:        w.randomHex(),
		Value:     value,
		Created:   v.stamp(written),
		Updated:   v.stamp(written),
		Disabled:  spec.Disabled,
		NotBefore: spec.NotBefore,
		Expires:   spec.Expires,
		eventID:   w.newGUID(),
		written:   written,
		listed:    w.now.Add(spec.ListedAfter),
	}
	// A back-dated version must not displace a later one as the current.
	versions := append(v.versions(name), version)
	slices.SortStableFunc(versions, func(a, b Version) int { return a.written.Compare(b.written) })
	key := strings.ToLower(name)
	if i, known := slices.BinarySearch(v.names, key); !known {
		v.names = slices.Insert(v.names, i, key)
	}
	v.secrets[key] = &secret{versions: versions}
	return version
}

func (w *World) vault(name string) *Vault {
	key := strings.ToLower(name)
	if w.vaults[key] == nil {
		w.vaults[key] = &Vault{world: w, name: name, secrets: map[string]*secret{}, limit: limit{allowed: 4000, window: 10 * time.Second}}
	}
	return w.vaults[key]
}

func (w *World) vaultAt(host string) *Vault {
	name, ok := strings.CutSuffix(host, "."+vaultDomain)
	if !ok {
		return nil
	}
	return w.vaults[name]
}

// currentVersion reads "vault/name" as Terraform does: the version written
// last, with no falling back to an older one.
func (w *World) currentVersion(path string) (Version, error) {
	vault, name, _ := strings.Cut(path, "/")
	versions := w.vault(vault).versions(name)
	if len(versions) == 0 {
		return Version{}, fmt.Errorf("secret %s does not exist", path)
	}
	current := versions[len(versions)-1]
	if current.Disabled {
		return Version{}, fmt.Errorf("secret %s is disabled", path)
	}
	return current, nil
}

func vaultURL(name string) string {
	return "https://" + strings.ToLower(name) + "." + vaultDomain
}

func vaultResourceID(name string) string {
	return subscription + "/resourceGroups/secrets/providers/Microsoft.KeyVault/vaults/" + name
}

func versionURL(vault, secret, id string) string {
	return vaultURL(vault) + "/secrets/" + secret + "/" + id
}
