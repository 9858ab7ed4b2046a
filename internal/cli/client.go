package cli

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wobump/wobump/api"
)

const (
	serverVariable = "WOBUMP_SERVER"
	tokenVariable  = "WOBUMP_API_TOKEN" //nolint:gosec // A name.

	// callTimeout is longer than the server's own request timeout, so that its error reply arrives.
	callTimeout = 30 * time.Second
	maxPage     = 500
)

// A serverClient calls wobump's API.
type serverClient struct{ *api.Client }

// withServer gives a command the flag --server, and makes it call run with a client for that server.
func (c *console) withServer(cmd *cobra.Command, run func(ctx context.Context, server serverClient, args []string) error) *cobra.Command {
	cmd.Flags().String("server", "", "the server's `URL` (default $"+serverVariable+")")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		server, err := c.connect(cmd)
		if err != nil {
			return err
		}
		return run(cmd.Context(), server, args)
	}
	return cmd
}

func (c *console) connect(cmd *cobra.Command) (serverClient, error) {
	address, token := os.Getenv(serverVariable), strings.TrimSpace(os.Getenv(tokenVariable))
	if flag := cmd.Flag("server"); flag.Changed {
		address = flag.Value.String()
	}
	address = strings.TrimSpace(address)
	var faults []error
	// The address is not quoted, since it may hold a password by mistake.
	switch {
	case address == "":
		faults = append(faults, fmt.Errorf("no server is named; put its URL in %s, or give --server", serverVariable))
	case !isServerURL(address):
		faults = append(faults, errors.New("the server's address must be a URL such as https://wobump.example.com, with no password or query"))
	}
	switch {
	case token == "":
		faults = append(faults, fmt.Errorf("no token is set; put an API token in %s", tokenVariable))
	case escapeControls(token) != token:
		faults = append(faults, fmt.Errorf("%s must hold only the token, on one line", tokenVariable))
	}
	if len(faults) > 0 {
		return serverClient{}, usageError{errors.Join(faults...)}
	}
	client, err := api.NewClient(address, api.WithToken(token),
		api.WithHTTPClient(&http.Client{
			Timeout: callTimeout,
			// A redirect would turn a POST into a GET, or lead to a proxy's sign-in page.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		}),
		api.WithRequestEditorFn(func(_ context.Context, req *http.Request) error {
			req.Header.Set("User-Agent", "wobump-cli/"+c.build.Version)
			return nil
		}))
	return serverClient{client}, err
}

func isServerURL(address string) bool {
	u, err := url.Parse(address)
	if err != nil || u.User != nil || u.RawQuery != "" {
		return false
	}
	return u.Host != "" && (u.Scheme == "http" || u.Scheme == "https")
}

// A temporaryError is worth a retry. The request that failed with it may still have been carried out.
type temporaryError struct{ error }

func (e temporaryError) Unwrap() error { return e.error }

func isTemporary(err error) bool {
	_, ok := errors.AsType[temporaryError](err)
	return ok
}

// explainLostAnswer adds advice to the error of a request that changes something, if the server may have carried it out.
func explainLostAnswer(err error, advice string) error {
	failed, ok := errors.AsType[*net.OpError](err)
	if neverSent := ok && failed.Op == "dial"; neverSent || !isTemporary(err) {
		return err
	}
	return mayHaveArrived(err, advice)
}

// mayHaveArrived does not wrap err, because an error that wraps an interrupt is printed as only "interrupted".
func mayHaveArrived(err error, advice string) error {
	cause := "no answer came from the server"
	if errors.Is(err, context.Canceled) {
		cause = "interrupted"
	} else if err != nil {
		cause = err.Error()
	}
	return fmt.Errorf("%s\nThe request may have arrived. %s", cause, advice)
}

// decodeReply is [api.Answer], with errors that say which flag or variable to check.
func decodeReply[T any](res *http.Response, err error) (T, error) {
	value, err := api.Answer[T](res, err)
	if reply, ok := errors.AsType[*api.ReplyError](err); ok {
		return value, refusalError(reply)
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	if err != nil {
		return value, temporaryError{fmt.Errorf("no answer came from the server (%w); check the network, and the address in --server or %s", err, serverVariable)}
	}
	return value, nil
}

var errOlderServer = errors.New("the server, or one of its replicas, is older than this command; finish upgrading the server, or use the wobump command of the same release")

func refusalError(reply *api.ReplyError) error {
	switch detail, status := escapeControls(reply.Error()), reply.Status; {
	case status == http.StatusBadRequest && strings.HasPrefix(reply.Problem.Detail, api.UnknownFilter):
		return errOlderServer
	case status == http.StatusBadRequest && reply.Problem.Detail != "":
		return usagef("%s", detail)
	case status == http.StatusUnauthorized:
		return fmt.Errorf("the server refused the token in %s. %s", tokenVariable, detail)
	case status >= http.StatusInternalServerError && reply.Problem.RequestID != "":
		return temporaryError{fmt.Errorf("%s (request id %s)", detail, escapeControls(reply.Problem.RequestID))}
	case status >= http.StatusInternalServerError, status == http.StatusTooManyRequests:
		return temporaryError{errors.New(detail)}
	default:
		return errors.New(detail)
	}
}

// bindings returns the matching bindings from every page.
func (r serverClient) bindings(ctx context.Context, params api.ListBindingsParams) ([]api.Binding, error) {
	// A binding is large, so the pages are joined once.
	var pages [][]api.Binding
	for params.Limit = new(maxPage); ; {
		page, err := decodeReply[api.BindingPage](r.ListBindings(ctx, &params))
		pages = append(pages, page.Bindings)
		if params.Cursor = page.NextCursor; err != nil || params.Cursor == nil {
			return slices.Concat(pages...), err
		}
	}
}

// uses returns the matching uses from every page.
func (r serverClient) uses(ctx context.Context, params api.ListUsesParams) ([]api.Use, error) {
	all := []api.Use{}
	for params.Limit = new(maxPage); ; {
		page, err := decodeReply[api.UsePage](r.ListUses(ctx, &params))
		all = append(all, page.Uses...)
		if params.Cursor = page.NextCursor; err != nil || params.Cursor == nil {
			return all, err
		}
	}
}

// rotations yields the matching rotations, newest first, and reads pages only as they are needed. It stops after an
// error.
func (r serverClient) rotations(ctx context.Context, params api.ListRotationsParams) iter.Seq2[api.Rotation, error] {
	return func(yield func(api.Rotation, error) bool) {
		for {
			page, err := decodeReply[api.RotationPage](r.ListRotations(ctx, &params))
			if err != nil {
				yield(api.Rotation{}, err)
				return
			}
			for _, rotation := range page.Rotations {
				if !yield(rotation, nil) {
					return
				}
			}
			if params.Cursor = page.NextCursor; params.Cursor == nil {
				return
			}
		}
	}
}

// expectsRun reports whether a rotation in the workspace has a run, or will start one by itself.
func (r serverClient) expectsRun(ctx context.Context, workspace string) (bool, error) {
	states := []api.State{api.StatePending, api.StateRunning, api.StateHeld}
	page, err := decodeReply[api.RotationPage](r.ListRotations(ctx, &api.ListRotationsParams{Workspace: &workspace, State: states, Limit: new(1)}))
	return len(page.Rotations) > 0, err
}

func (r serverClient) freezes(ctx context.Context) ([]api.Freeze, error) {
	list, err := decodeReply[api.FreezeList](r.ListFreezes(ctx))
	return list.Freezes, err
}
