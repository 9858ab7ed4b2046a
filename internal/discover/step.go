package discover

import (
	"cmp"
	"slices"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/migrate"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/scan"
	"github.com/wobump/wobump/internal/verify"
)

// A survey works out the uses of one workspace and their steps, as they are before ignore_uses.
type survey struct {
	Evidence
	workspace  ref.ResolvedWorkspace
	ignoreUses []code.Ignore
	bindings   []binding.Settings
	bound      map[bindingKey]binding.Settings
	drafts     map[bindingKey]scan.Binding
	// blocked says why the code keeps each of some bindings from rotating.
	blocked map[bindingKey]string
	// reads has what goes into each resource instance, and sources has the data sources among all reads.
	reads   map[string][]code.Read
	sources map[source]bool
}

// A source is a secret, and the place of a block that reads it. The secret is empty if it is not known.
type source struct {
	secret ref.Secret
	at     code.Place
}

func sourceOf(s scan.InState) source { return source{s.Secret, s.Read} }

func newSurvey(w *remote.Workspace, e Evidence, c Configured) *survey {
	s := &survey{
		Evidence: e, workspace: w.Resolved(), ignoreUses: c.IgnoreUses, bindings: c.Bindings,
		bound: map[bindingKey]binding.Settings{}, drafts: map[bindingKey]scan.Binding{}, blocked: map[bindingKey]string{},
		reads: map[string][]code.Read{}, sources: map[source]bool{},
	}
	for i, verdict := range verify.Bindings(e.Reading, c.Bindings) {
		b := c.Bindings[i]
		key := bindingKey{b.Secret, b.Counter.String()}
		if s.bound[key] = b; verdict.Result == code.Differs && !b.DisregardsCode {
			s.blocked[key] = verdict.Message
		}
	}
	for _, b := range e.Report.Bindings {
		s.drafts[draftKey(b)] = b
	}
	for _, arg := range e.Reading.Arguments {
		s.reads[arg.Address] = append(s.reads[arg.Address], arg.Reads...)
	}
	for _, stored := range e.Report.InState {
		s.sources[sourceOf(stored)] = true
	}
	return s
}

func (s *survey) ignores(u *Use) bool {
	return slices.ContainsFunc(s.ignoreUses, func(ignore code.Ignore) bool { return ignore.Covers(s.workspace, u.Address) })
}

func (s *survey) uses() (uses []*Use) {
	readers := map[source][]*Use{}
	for _, found := range verify.Uses(s.Reading, s.workspace, s.bindings, nil) {
		u := s.judge(found)
		for _, read := range s.readsOf(u) {
			if from := (source{read.Secret(), read.At}); s.sources[from] {
				u.InState, readers[from] = true, append(readers[from], u)
			}
		}
		uses = append(uses, u)
	}
	uses = slices.Concat(uses, s.writes(), s.dataSources(readers))
	uses = append(uses, s.otherFindings(uses)...)
	uses = append(uses, s.plainWrites(uses)...)
	slices.SortStableFunc(uses, func(a, b *Use) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Address, b.Address))
	})
	return uses
}

// readsOf returns the reads that a use stands for. An unread use has no secret, and stands for all of its resource's.
func (s *survey) readsOf(u *Use) []code.Read {
	return slices.DeleteFunc(slices.Clone(s.reads[u.Address]), func(read code.Read) bool { return u.Secret != "" && read.Secret() != u.Secret })
}

func (s *survey) newUse(found code.Use) *Use {
	return &Use{
		Workspace: s.workspace.Name, Secret: found.Secret, Address: found.Address, File: found.File, Line: found.Line,
		Status: found.Status, Variable: found.Counter.Variable, Key: found.Counter.Key,
	}
}

func (s *survey) judge(found code.Use) *Use {
	u := s.newUse(found)
	_, drafted := s.drafts[u.key()]
	finding, migrates := s.Migration.Of(found)
	switch {
	case found.Status == code.UseBound && s.blocked[u.key()] != "":
		u.Step, u.NextStep = Manual, "Its binding cannot rotate. "+s.blocked[u.key()]
	case found.Status == code.UseBound:
		u.Step = None
	case found.Status == code.UseUnread:
		u.Step, u.NextStep = Unread, found.Message
	case found.Status == code.UseUnbound && drafted:
		u.Step = Bind
	case migrates && (fixes(finding) || found.Status != code.UseUnbound):
		u.follow(finding)
	case found.Status == code.UseUnbound:
		u.Step, u.NextStep = Manual, s.whyNotDrafted(u)
	default:
		u.Step, u.NextStep = Manual, found.Message
	}
	return u
}

func fixes(f migrate.Finding) bool {
	return f.Outcome == migrate.Moved || f.Reason == migrate.ModuleShared
}

// follow gives a use the step that migrate's finding calls for. The sentence for [Migrate] is the whole workspace's.
func (u *Use) follow(f migrate.Finding) {
	if fixes(f) {
		u.Step, u.with = Migrate, f.With
	} else {
		u.Step, u.NextStep = Manual, sentences("wobump migrate cannot fix this", f.Message, f.Remedy)
	}
}

func (s *survey) whyNotDrafted(u *Use) string {
	for _, f := range s.Report.Findings {
		if f.Severity == scan.Fault && slices.Contains(f.Addresses, u.Address) {
			return sentences("wobump cannot draft a binding", f.Message, f.Remedy)
		}
	}
	return "wobump cannot draft a binding. To see why, check out the code and run: wobump scan DIR"
}

// writes returns a use for each write of a secret whose producer is missing or blocked. Without it a workspace could have a
// binding to draft or to fix, and nothing to report.
func (s *survey) writes() (uses []*Use) {
	for _, arg := range s.Reading.Arguments {
		if arg.Writes == nil {
			continue
		}
		found := code.Use{Secret: arg.Writes.Secret(), Address: arg.Address, File: arg.At.File, Line: arg.At.Line, Counter: arg.Counter}
		key := s.newUse(found).key()
		switch _, isBound := s.bound[key]; {
		case s.blocked[key] != "":
			found.Status = code.UseBound
		case !isBound && s.drafts[key].Renew != nil:
			found.Status = code.UseUnbound
		default:
			continue
		}
		uses = append(uses, s.judge(found))
	}
	return uses
}

// dataSources returns a use for each data source that would stay in state although the steps of its readers were taken.
func (s *survey) dataSources(readers map[source][]*Use) (uses []*Use) {
	for _, stored := range s.Report.InState {
		found := code.Use{Secret: stored.Secret, Address: stored.Address, File: stored.File, Line: stored.Line, Status: code.UseInState}
		own := readers[sourceOf(stored)]
		finding, migrates := s.Migration.Of(found)
		stays := migrates && !fixes(finding)
		if slices.ContainsFunc(own, func(u *Use) bool { return u.Step == Manual || u.Step == Unread || u.Step == Migrate && !stays }) {
			continue
		}
		if !migrates && len(own) > 0 {
			finding, migrates = s.Migration.Of(code.Use{Address: own[0].Address, File: own[0].File, Line: own[0].Line})
		}
		u := s.newUse(found)
		u.InState = true
		if migrates {
			u.follow(finding)
		} else {
			u.Step, u.NextStep = Manual, "The data source keeps the secret in state. Remove it, or replace it with an ephemeral resource."
		}
		uses = append(uses, u)
	}
	return uses
}

// otherFindings returns a use for each finding of migrate's that is about neither one of the uses nor a data source.
func (s *survey) otherFindings(uses []*Use) (others []*Use) {
	type block struct {
		address plan.Pattern
		file    string
		line    int
	}
	judged, lacksCounter := map[block]bool{}, map[plan.Pattern]bool{}
	for _, u := range uses {
		address := plan.BlockOf(u.Address)
		judged[block{address, u.File, u.Line}] = true
		// The finding for a version lies where that is written, which is another line than its use's.
		lacksCounter[address] = lacksCounter[address] || u.Status == code.UseNoCounter
	}
	for _, stored := range s.Report.InState {
		judged[block{plan.BlockOf(stored.Address), stored.File, stored.Line}] = true
	}
	for _, f := range s.Migration {
		address := plan.Pattern(f.Address)
		if f.Outcome != migrate.Note && !f.Reason.IsMeant() && !lacksCounter[address] && !judged[block{address, f.File, f.Line}] {
			u := s.newUse(code.Use{Address: f.Address, File: f.File, Line: f.Line})
			u.follow(f)
			others = append(others, u)
		}
	}
	return others
}

// plainWrites returns a use for each secret that is written with an ordinary argument. Where that argument has a use already,
// it marks that one as in state.
func (s *survey) plainWrites(uses []*Use) (others []*Use) {
	byAddress := map[string][]*Use{}
	for _, u := range uses {
		byAddress[u.Address] = append(byAddress[u.Address], u)
	}
	for _, written := range s.Report.PlainWrites {
		// One of migrate's findings stands for all instances.
		own := slices.Concat(byAddress[written.Address], byAddress[string(plan.BlockOf(written.Address))])
		for _, u := range own {
			u.InState = true
		}
		if len(own) == 0 {
			u := s.newUse(code.Use{Secret: written.Secret, Address: written.Address, File: written.File, Line: written.Line})
			u.InState, u.Step = true, Manual
			u.NextStep = "The resource writes the secret with the value argument, so the secret is in state. Use value_wo with an ephemeral source instead; see docs/reference/patterns.md. " +
				"If the value is not secret, or has no ephemeral source, list this use under ignore_uses."
			others = append(others, u)
		}
	}
	return others
}

// sentences puts words before a finding's clauses, since these may start with a name whose case must stay.
func sentences(outcome, message, remedy string) string {
	return outcome + ": " + message + ". To fix it: " + remedy + "."
}
