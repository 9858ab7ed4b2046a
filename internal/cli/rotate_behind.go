package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/phrase"
)

// runBehind is wobump rotate --behind.
func (m *rotateRequest) runBehind(ctx context.Context) error {
	filter := api.ListBindingsParams{Secret: m.request.Secret, Workspace: m.request.Workspace}
	narrowed := filter.Secret != nil || filter.Workspace != nil
	if !narrowed {
		filter.Status = []api.Status{api.StatusBehind, api.StatusUnknown}
	}
	matching, err := m.server.bindings(ctx, filter)
	switch {
	case err != nil:
		return err
	case narrowed && len(matching) == 0:
		return errNoBinding
	case slices.ContainsFunc(matching, isBehindWithNoRotation):
		if m.all, err = m.server.bindings(ctx, api.ListBindingsParams{Produced: new(true)}); err != nil {
			return err
		}
	}
	choice := chooseBehind(matching, m.all)
	m.affected = choice.rotate
	m.result = rotateResult{Bindings: m.affected, Rotations: []api.Rotation{}, Warnings: []string{}}
	// Whoever names a secret alone asks for all its consumers, and those that are hidden may be behind.
	if filter.Secret != nil && filter.Workspace == nil {
		m.result.OutOfScope = matching[0].OutOfScope
	}
	m.printChoice(choice)
	m.warnOfChoice(choice, matching)
	m.warnOfWaiting()
	if err := m.rotateChosen(ctx); err != nil || !m.wait.enabled {
		return err
	}
	return m.requireCaughtUp(ctx, matching)
}

func (m *rotateRequest) rotateChosen(ctx context.Context) error {
	switch {
	case len(m.affected) == 0:
		return m.printResult(m.output.format, m.result, func() { m.out.printf("There is nothing to rotate.\n") })
	case len(m.affected) > api.MaxBindingIDs:
		return fmt.Errorf("one request can rotate at most %d bindings; name a secret, or give --workspace", api.MaxBindingIDs)
	case m.dryRun:
		m.warnOfRole()
		return m.printResult(m.output.format, m.result, func() {
			m.out.printf("This would rotate %s. Nothing has changed.\n", plural(len(m.affected), "binding"))
		})
	}
	if err := m.confirmBehind(ctx); err != nil {
		return err
	}
	opened, err := m.sendBehind(ctx)
	if err != nil {
		return err
	}
	if passed := len(m.affected) - len(opened); passed > 0 {
		m.warn("The server skipped %s that caught up, got a rotation or got removed after the list was shown.", plural(passed, "binding"))
	}
	if len(opened) == 0 {
		return m.printResult(m.output.format, m.result, func() {})
	}
	return m.waitAndPrint(ctx, m.server, newRequestProgress(opened, m.all), m.wait, m.result, m.output.format)
}

// requireCaughtUp fails if a binding that was behind or unknown still is. Otherwise a script that repeats the command
// after a failure would succeed, since those bindings have a rotation by then.
func (m *rotateRequest) requireCaughtUp(ctx context.Context, before []api.Binding) error {
	mayBeBehind := map[string]bool{}
	for _, b := range before {
		mayBeBehind[b.ID] = b.Status == api.StatusBehind || isUnknown(b)
	}
	behind, err := m.server.bindings(ctx, api.ListBindingsParams{Status: []api.Status{api.StatusBehind, api.StatusUnknown}})
	if still := lists.Keep(behind, func(b api.Binding) bool { return mayBeBehind[b.ID] }); len(still) > 0 {
		return fmt.Errorf("some bindings are still behind or unknown: %s. To see why: wobump status", namesOf(still))
	}
	if m.result.OutOfScope > 0 {
		return errors.New(outOfScopeText(m.result.OutOfScope, m.request.Secret))
	}
	return err
}

func isUnknown(b api.Binding) bool { return b.Status == api.StatusUnknown }

// printChoice lists the bindings. Beside JSON the list goes to standard error, and only for a person who will be asked.
func (m *rotateRequest) printChoice(choice behindChoice) {
	out := m.out
	if m.output.format == asJSON {
		if m.yes || m.dryRun {
			return
		}
		out = m.err
	}
	if len(choice.rotate)+len(choice.follow) == 0 {
		return
	}
	t := out.table("secret", "workspace", "counter", "since", "why", "code", "what happens")
	row := func(b api.Binding, c colour, happens string) {
		t.row(b.Secret, workspaceOf(b), counterName(b.Variable, b.Key), ago(b.Since), b.Reason, out.code(b.Code), out.styled(c, happens))
		if b.Code == api.CodeDiffers {
			t.note(codeNote(b))
		}
	}
	for _, b := range choice.rotate {
		if b.Producer {
			row(b, caution, "creates a new password")
		} else {
			row(b, plain, "gets the vault's value")
		}
	}
	for _, b := range choice.follow {
		row(b, plain, "follows its producer")
	}
	t.print()
	out.printf("\n")
}

// warnOfChoice tells of what goes beyond sending the vault's value, and of what stays behind.
func (m *rotateRequest) warnOfChoice(choice behindChoice, matching []api.Binding) {
	if producers := lists.Keep(choice.rotate, isProducer); len(producers) > 0 {
		m.warn("This creates a new password for %s. Every consumer then gets the new password.", namesOf(producers))
	}
	if len(choice.leave) > 0 {
		m.warn("This skips %s, because the counter is shared with a producer, and raising it would create a new password. To do both for the first binding: %s",
			namesOf(choice.leave), phrase.Rotate(choice.leave[0].Secret, choice.leave[0].Workspace, "catching up"))
	}
	if unknown := lists.Keep(matching, isUnknown); len(unknown) > 0 {
		m.warn("This skips %s, which may be behind, because wobump has not been able to list the vault lately. To see why: wobump status", namesOf(unknown))
	}
	withRotation := lists.Keep(matching, func(b api.Binding) bool { return b.Status == api.StatusBehind && !isBehindWithNoRotation(b) })
	stuck := lists.Keep(withRotation, needsPerson)
	if underWay := len(withRotation) - len(stuck); underWay > 0 {
		m.warn("An earlier rotation is in progress for %s, and this command does not wait for it. To follow it: wobump status", plural(underWay, "binding"))
	}
	if len(stuck) > 0 {
		m.warn("This skips %s, where an earlier rotation needs a person. To see what to do: wobump status", namesOf(stuck))
	}
}

// warnOfWaiting names the bindings that the request will not reach at once. A renewal does not wait for its consumers, so
// those among them are left with a password that no longer works.
func (m *rotateRequest) warnOfWaiting() {
	isFrozen := func(b api.Binding) bool { return len(b.FreezeIDs) > 0 }
	if frozen := lists.Keep(m.affected, isFrozen); len(frozen) > 0 {
		m.warn("These bindings are frozen, and will be rotated when the freeze ends: %s.", namesOf(frozen))
	}
	renewed := map[string]bool{}
	for _, b := range lists.Keep(m.affected, isProducer) {
		renewed[b.Secret] = true
	}
	lockedOut := lists.Keep(m.all, func(b api.Binding) bool {
		inTrouble := b.Code == api.CodeDiffers || needsPerson(b) && !isBehindWithNoRotation(b)
		return renewed[b.Secret] && !b.Producer && (inTrouble || isFrozen(b))
	})
	if len(lockedOut) > 0 {
		m.warn("These consumers are frozen or need a person, so they will keep the old password after the renewal: %s.", namesOf(lockedOut))
	}
}

// namesOf lists the first few bindings.
func namesOf(bindings []api.Binding) string {
	var names []string
	for _, b := range bindings {
		names = append(names, b.Secret+" in "+workspaceOf(b))
	}
	return phrase.List(names, 5)
}

// confirmBehind fails unless a person or --yes lets the request go ahead.
func (m *rotateRequest) confirmBehind(ctx context.Context) error {
	if m.yes {
		return nil
	}
	question := "Rotate " + plural(len(m.affected), "binding")
	if renewals := len(lists.Keep(m.affected, isProducer)); renewals > 0 {
		question += ", and create " + plural(renewals, "new password")
	}
	agreed, err := m.confirm(ctx, question+"?")
	if err == nil && !agreed {
		return errors.New("nothing was rotated")
	}
	return err
}

// sendBehind retries the request with one idempotency key, so that the rotations can be followed after a lost reply.
func (m *rotateRequest) sendBehind(ctx context.Context) (opened []api.Rotation, err error) {
	request := api.RotateBehindRequest{Reason: m.request.Reason, Targeted: m.request.Targeted}
	for _, b := range m.affected {
		request.BindingIDs = append(request.BindingIDs, b.ID)
	}
	tries := 0
	timedOut, err := m.poll(ctx, requestTimeout, func(ctx context.Context) (bool, error) {
		list, err := decodeReply[api.RotationList](m.server.RotateBehind(ctx, &api.RotateBehindParams{IdempotencyKey: &m.key}, request))
		tries++
		opened = list.Rotations
		return true, err
	})
	if answerWasLost(timedOut, tries, err) {
		return nil, mayHaveArrived(err, "It is safe to repeat the command, because it skips each binding that has a rotation.")
	}
	return opened, err
}
