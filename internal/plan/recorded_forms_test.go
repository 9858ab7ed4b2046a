package plan_test

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/sim/terraform"
)

const (
	plansDir = "testdata/plans"

	// The folders of plansDir. The first two are named for the program that fills them.
	terraformPlans  = "terraform"
	tofuPlans       = "tofu"
	unrecordedPlans = "unrecorded"

	// schemasFile serves all the plans in its folder.
	schemasFile = "schemas.json"
)

type recordedCase struct {
	name, plan string
	bumps      []plan.Bump
	// shows is text that the plan must hold, where the point of the case is that the guard ignores it.
	// tofuShows takes its place for OpenTofu.
	shows, tofuShows string

	effects   []plan.Effect // if nil, the one bump has none
	unrelated []plan.Unrelated
	// err is expected of every form, and redactedErr of the redacted ones.
	err, redactedErr error
}

func deliveredTo(addresses ...string) []plan.Effect { return []plan.Effect{{Delivered: addresses}} }

func onDelivery(address string, details ...string) plan.Unrelated {
	return plan.Unrelated{Address: address, Details: details, OnDelivered: true}
}

func offDelivery(address string, details ...string) plan.Unrelated {
	return plan.Unrelated{Address: address, Details: details}
}

func TestRecordedPlans(t *testing.T) {
	for _, folder := range []string{terraformPlans, tofuPlans, unrecordedPlans} {
		t.Run(folder, func(t *testing.T) { checkPlans(t, os.DirFS(path.Join(plansDir, folder)), casesFor(folder)) })
	}
}

func casesFor(folder string) []recordedCase {
	switch folder {
	case unrecordedPlans:
		return azapiCases
	case tofuPlans:
		var cases []recordedCase
		for _, c := range recordedCases {
			if slices.Contains(onOpenTofu, c.plan) {
				c.shows = cmp.Or(c.tofuShows, c.shows)
				cases = append(cases, c)
			}
		}
		return cases
	}
	return recordedCases
}

// checkPlans checks each case in every form, and that no plan is left without a case.
func checkPlans(t *testing.T, folder fs.FS, cases []recordedCase) {
	t.Helper()
	schemas, used := readPlanFile(t, folder, schemasFile), []string{schemasFile}
	for _, c := range cases {
		used = append(used, c.plan+".json")
		// Read outside the subtest, so that -run with -update cannot replace the folder with a part of it.
		fullForm := readPlanFile(t, folder, c.plan+".json")
		t.Run(c.plan+"/"+c.name, func(t *testing.T) { c.checkForms(t, fullForm, schemas) })
	}
	files, err := fs.ReadDir(folder, ".")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		if !slices.Contains(used, file.Name()) {
			t.Errorf("no case reads %s", file.Name())
		}
	}
}

func readPlanFile(t *testing.T, folder fs.FS, name string) []byte {
	t.Helper()
	data, err := fs.ReadFile(folder, name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func (c recordedCase) checkForms(t *testing.T, fullForm, schemas []byte) {
	if !bytes.Contains(fullForm, []byte(c.shows)) {
		t.Errorf("the plan does not hold %s", c.shows)
	}
	s, err := terraform.Summarize(fullForm)
	if err != nil {
		t.Fatal(err)
	}
	counts := plan.Counts{Add: &s.Additions, Change: &s.Changes, Destroy: &s.Destructions, Import: &s.Imports, Invoke: new(0)}
	t.Run("full", func(t *testing.T) { c.check(t, plan.Source{JSON: fullForm, Schemas: schemas, Counts: counts}, c.err) })

	for form, redaction := range map[string]terraform.Redaction{"redacted": {}, "redacted nulls": {Nulls: true}} {
		t.Run(form, func(t *testing.T) {
			redactedForm, err := redaction.Apply(fullForm, schemas)
			if err != nil {
				t.Fatal(err)
			}
			c.check(t, plan.Source{JSON: redactedForm, Counts: counts}, cmp.Or(c.err, c.redactedErr))
		})
	}
}

func (c recordedCase) check(t *testing.T, src plan.Source, wantErr error) {
	bumps, want := c.bumps, plan.Findings{Effects: c.effects, Unrelated: c.unrelated}
	if bumps == nil {
		bumps = []plan.Bump{{Target: 7}}
	}
	if want.Effects == nil {
		want.Effects = []plan.Effect{{}}
	}
	var attributes []string
	for _, b := range bumps {
		attributes = append(attributes, b.Attribute)
	}
	p, err := plan.Read(src, attributes)
	if !errors.Is(err, wantErr) {
		t.Fatalf("got the error %v, want %v", err, wantErr)
	}
	if err != nil {
		return
	}
	if diff := gocmp.Diff(want, p.Inspect(bumps), cmpopts.EquateEmpty(), exceptKind); diff != "" {
		t.Errorf("findings (-want +got):\n%s", diff)
	}
}
