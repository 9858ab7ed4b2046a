package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wobump/wobump/api"
)

const (
	// requestTimeout is how long the request is retried. It is long enough for the server to restart.
	requestTimeout = time.Minute

	targetedUsage = "if the plan also changes other resources, plan again with only the rotated resources (Terraform's -target)"
)

// A rotateRequest holds the flags and the state of one wobump rotate.
type rotateRequest struct {
	*console
	server  serverClient
	caller  api.Caller
	request api.RotateRequest
	key     string
	// keyIsNew is set if the idempotency key was generated here, and not given by --idempotency-key.
	keyIsNew            bool
	dryRun, behind, yes bool
	wait                *waitOptions
	output              *formatFlag

	// all are the secret's bindings before the request, and affected are those that it will rotate.
	// With --behind, all are the bindings of every secret that has a producer.
	all, affected []api.Binding
	result        rotateResult
}

func (c *console) rotateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rotate {SECRET | --behind [SECRET]} --reason TEXT",
		Short: "Send a secret to all its consumers now",
		Long: `Raises the counter of each binding of a secret and starts the runs, even if the
secret has not changed. Give the secret as vault/name, or as its URL.

After a leak, write a new version to the vault first. wobump does not create or
revoke secrets: Terraform sends what the vault holds. The exception is a secret
with a producer, which is a binding with "renew". There the producer's run
creates a new password, and then the consumers are rotated.

With --behind, it lists the bindings that are behind and have no rotation, asks
you, and rotates only those. Use that on the first day, or after a cancel. A
producer in the list creates a new password.

With --wait, it prints each step and then a receipt. It keeps waiting while a
run is held or a workspace is frozen. Ctrl-C ends only the waiting.

If the server's answer is lost, the command sends the request again for up to a
minute. That never starts a second rotation.

It needs a server (WOBUMP_SERVER) and a token (WOBUMP_API_TOKEN) with the
operator role. The viewer role is enough for --dry-run.

Exit status:
  0  With --wait: the secret has reached every consumer. Without --wait: the
     server has stored the request, and nothing more is known yet.
  1  The request failed. With --wait, also: a rotation has not landed, a use is
     missed, a consumer is outside the token's workspaces, or --behind has left
     a binding behind.
  2  An argument, a flag or a setting is wrong.`,
		Example: `  wobump rotate kv-prod/db-password --reason "pasted into a ticket" --wait

  # See what would be rotated, and change nothing.
  wobump rotate kv-prod/db-password --dry-run

  # Rotate in one workspace, and leave other changes out of its run.
  wobump rotate kv-prod/api-key --workspace app-prod --targeted --reason "leak"

  # Catch up every binding that is behind.
  wobump rotate --behind --reason "first day" --wait`,
		ValidArgsFunction: c.completeFromServer(boundSecrets),
	}
	m, flags := &rotateRequest{console: c, wait: waitFlags(cmd), output: outputFlag(cmd, asTable, asJSON)}, cmd.Flags()
	flags.StringVar(&m.request.Reason, "reason", "", "why you rotate, for the audit trail (required, except with --dry-run)")
	c.workspaceFlag(cmd, "rotate only in this `workspace`; if it produces the secret, the consumers are still rotated")
	flags.BoolVar(&m.request.Targeted, "targeted", false, targetedUsage)
	flags.BoolVar(&m.request.OverrideFreeze, "override-freeze", false, "rotate even in frozen workspaces; needs the admin role")
	flags.BoolVar(&m.dryRun, "dry-run", false, "list what would be rotated, with the warnings, and change nothing")
	flags.StringVar(&m.key, "idempotency-key", "", "a `key` of your choice that makes the command safe to repeat: the same key returns the same rotations, and starts no new ones")
	flags.BoolVar(&m.behind, "behind", false, "rotate only the bindings that are behind and have no rotation; SECRET is then optional")
	flags.BoolVar(&m.yes, "yes", false, "with --behind, do not ask for confirmation; required without a terminal")
	cmd.MarkFlagsMutuallyExclusive("dry-run", "wait")
	cmd.MarkFlagsMutuallyExclusive("behind", "override-freeze")
	cmd.MarkFlagsMutuallyExclusive("behind", "idempotency-key")
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if m.behind && len(args) == 0 {
			return nil
		}
		return oneArgument("the secret, as vault/name or its URL")(cmd, args)
	}
	return c.withServer(cmd, func(ctx context.Context, server serverClient, args []string) error {
		if strings.TrimSpace(m.request.Reason) == "" && !m.dryRun {
			return usagef("say why with --reason; the audit trail records it")
		}
		if m.keyIsNew = !flags.Changed("idempotency-key"); m.keyIsNew {
			m.key = rand.Text()
		}
		m.server, m.request.Workspace = server, optionalFlag(cmd, "workspace")
		if len(args) > 0 {
			m.request.Secret = &args[0]
		}
		var err error
		if m.caller, err = c.warnOfScope(ctx, server); err != nil {
			return err
		}
		if m.behind {
			return m.runBehind(ctx)
		}
		return m.run(ctx)
	})
}

func (m *rotateRequest) run(ctx context.Context) (err error) {
	if m.all, m.affected, err = m.loadBindings(ctx); err != nil {
		return err
	}
	m.result = rotateResult{Secret: m.all[0].Secret, Bindings: m.affected, Rotations: []api.Rotation{}, Warnings: []string{}}
	if m.output.format == asTable {
		m.printBindings(m.affected)
	}
	if !isProduced(m.all[0]) {
		m.err.paragraph("", "wobump does not create or revoke secrets. Terraform will send what the vault holds now.")
	}
	if err := m.warnOfDelayedBindings(ctx); err != nil {
		return err
	}
	if m.dryRun {
		return m.printDryRun()
	}

	opened, repeated, err := m.send(ctx)
	switch {
	case err != nil:
		return err
	case repeated:
		m.warn("An earlier request had this --idempotency-key. These are the rotations of that request. No new rotation was started.")
	case !m.renews():
		m.warnAfterListing(ctx, requestedAt(m.affected[0], opened))
	}
	return m.waitAndPrint(ctx, m.server, newRequestProgress(opened, m.all), m.wait, m.result, m.output.format)
}

func (m *rotateRequest) renews() bool { return slices.ContainsFunc(m.affected, isProducer) }

func isProducer(b api.Binding) bool { return b.Producer }

// isProduced reports whether a binding's secret has a producer, which the token need not see.
func isProduced(b api.Binding) bool { return b.Producer || b.FollowsProducer }

// loadBindings returns all of the secret's bindings, and those that the request will rotate, with the producer first.
func (m *rotateRequest) loadBindings(ctx context.Context) (all, affected []api.Binding, err error) {
	all, err = m.server.bindings(ctx, api.ListBindingsParams{Secret: m.request.Secret})
	if affected = all; err == nil && m.request.Workspace != nil {
		affected, err = m.server.bindings(ctx, api.ListBindingsParams{Secret: m.request.Secret, Workspace: m.request.Workspace})
	}
	switch {
	case err != nil:
		return nil, nil, err
	case len(all) == 0 || len(affected) == 0:
		return nil, nil, errNoBinding
	case slices.ContainsFunc(affected, isProducer):
		affected = all
	case m.request.Workspace == nil && isProduced(all[0]):
		return nil, nil, errors.New("this secret is created by a workspace that your token cannot see; ask that workspace's owners to rotate it, or add --workspace to send the current version again")
	}
	slices.SortFunc(affected, func(a, b api.Binding) int {
		return cmp.Or(strings.Compare(roleOf(b), roleOf(a)), strings.Compare(workspaceOf(a), workspaceOf(b)))
	})
	return all, affected, nil
}

func roleOf(b api.Binding) string {
	if b.Producer {
		return "producer"
	}
	return "consumer"
}

func (m *rotateRequest) printBindings(bindings []api.Binding) {
	t := m.out.table("workspace", "counter", "role", "status", "why", "code")
	var causes causeCounts
	for _, b := range bindings {
		t.row(workspaceOf(b), counterName(b.Variable, b.Key), roleOf(b), m.out.status(b.Status), m.out.state(b.RotationState, b.Reason), m.out.code(b.Code))
		if needsPerson(b) && causes.admit(causeOf(b)) {
			t.explain(b.Message)
		}
	}
	t.print()
	causes.printLeftOut(m.out, toSeeEachMessage)
	m.out.printf("\n")
}

func (m *rotateRequest) printDryRun() error {
	m.warnOfRole()
	if hidden := m.affected[0].OutOfScope; hidden > 0 && (m.request.Workspace == nil || m.renews()) {
		m.result.OutOfScope = hidden
		m.warn("The secret has %s outside your token's workspaces, so --wait would exit with status 1.", plural(m.result.OutOfScope, "consumer"))
	}
	if !m.renews() {
		m.warnIfNoNewVersion(m.affected[0])
	}
	return m.printResult(m.output.format, m.result, func() {
		m.out.printf("This would rotate %s of %s. Nothing has changed.\n", plural(len(m.affected), "binding"), m.result.Secret)
		m.printMissed(missedByBindings(m.all))
	})
}

// answerWasLost reports whether a request that was retried has failed after a try that the server may have carried out.
func answerWasLost(timedOut bool, tries int, err error) bool {
	return timedOut || errors.Is(err, context.Canceled) || err != nil && tries > 1
}

// send retries the request with one idempotency key, so that a lost reply cannot cause a second rotation. repeated is
// set if the server knew the key on the first try, which means that an earlier command used it.
func (m *rotateRequest) send(ctx context.Context) (opened []api.Rotation, repeated bool, err error) {
	tries, replayed := 0, false
	timedOut, err := m.poll(ctx, requestTimeout, func(ctx context.Context) (bool, error) {
		res, err := m.server.CreateRotations(ctx, &api.CreateRotationsParams{IdempotencyKey: &m.key}, m.request)
		list, err := decodeReply[api.RotationList](res, err)
		tries++
		m.result.OutOfScope = list.OutOfScope
		opened, replayed = list.Rotations, err == nil && res.Header.Get("Idempotent-Replayed") == "true"
		return true, err
	})
	switch {
	case answerWasLost(timedOut, tries, err):
		err = mayHaveArrived(err, "To repeat the command without a second rotation, add --idempotency-key "+m.key)
	case err == nil && len(opened) == 0:
		err = errNoBinding
	case replayed && tries > 1 && !m.keyIsNew:
		m.warn("The server already knew this --idempotency-key, perhaps from the try that got no answer. If you used the key in an earlier command, no new rotation was started. The rotation was opened %s.",
			ago(opened[0].CreatedAt))
	}
	return opened, replayed && tries == 1, err
}
