package keyvault

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"

	"github.com/wobump/wobump/internal/remote"
)

var errUnreadable = errors.New("the vault's reply could not be read")

// explain keeps only a status and a code, since the SDK's own text holds whole replies.
func explain(err error) *remote.Failure {
	if f, ok := errors.AsType[*remote.Failure](err); ok {
		return f
	}
	if refusal, ok := errors.AsType[*azcore.ResponseError](err); ok {
		return refused(refusal.RawResponse, cmp.Or(innerCode(refusal.RawResponse), refusal.ErrorCode))
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return &remote.Failure{Cause: "no answer in time"}
	}
	if errors.Is(err, context.Canceled) {
		return &remote.Failure{Cause: "the call was canceled"}
	}
	if unreached, ok := errors.AsType[*url.Error](err); ok {
		return &remote.Failure{Cause: unreached.Err.Error()}
	}
	return &remote.Failure{Cause: errUnreadable.Error()}
}

// innerCode is what tells a firewall from a missing role: the outer code of both is Forbidden.
func innerCode(res *http.Response) string {
	var reply struct {
		Error struct {
			Inner struct {
				Code string `json:"code"`
			} `json:"innererror"`
		} `json:"error"`
	}
	_ = runtime.UnmarshalAsJSON(res, &reply) // An unreadable reply has none.
	return reply.Error.Inner.Code
}

// refused reads an error status of a vault or of Entra.
func refused(res *http.Response, code string) *remote.Failure {
	f := &remote.Failure{Cause: strings.TrimSpace(fmt.Sprintf("HTTP %d %.40s", res.StatusCode, code))}
	switch res.StatusCode {
	case http.StatusUnauthorized:
		f.Kind = remote.Denied
	case http.StatusForbidden:
		f.Kind = remote.Forbidden
	case http.StatusTooManyRequests:
		seconds, _ := strconv.ParseUint(res.Header.Get("Retry-After"), 10, 16)
		f.Kind, f.RetryAfter = remote.Throttled, time.Duration(seconds)*time.Second
	}
	return f
}

// credentialWithFailures converts a credential's errors at their source. Once the SDK has passed them
// on, they cannot be told from the vault's.
type credentialWithFailures struct{ azcore.TokenCredential }

var entraCode = regexp.MustCompile(`AADSTS\d+`)

// otherTenant is how azidentity refuses a challenge from a foreign tenant. The error has no type.
const otherTenant = "isn't configured to acquire tokens for tenant"

func (c credentialWithFailures) GetToken(ctx context.Context, options policy.TokenRequestOptions) (azcore.AccessToken, error) {
	token, err := c.TokenCredential.GetToken(ctx, options)
	if err == nil {
		return token, nil
	}
	if failed, ok := errors.AsType[*azidentity.AuthenticationFailedError](err); ok && failed.RawResponse != nil {
		f := refused(failed.RawResponse, entraCode.FindString(err.Error()))
		f.Cause = "Entra answered " + f.Cause
		if failed.RawResponse.StatusCode == http.StatusBadRequest || f.Kind == remote.Forbidden {
			f.Kind = remote.Denied
		}
		return token, f
	}
	if strings.Contains(err.Error(), otherTenant) {
		return token, &remote.Failure{Kind: remote.Denied, Cause: fmt.Sprintf("the vault is in the tenant %.40q, which is not AZURE_TENANT_ID", options.TenantID)}
	}
	// The first line says what is wrong, such as "Please run 'az login'". Replies follow it.
	// Only a transport's error is put on a line of its own, after "error:".
	first, _, _ := strings.Cut(strings.Replace(err.Error(), "error:\n", "error:", 1), "\n")
	return token, &remote.Failure{Cause: fmt.Sprintf("getting a token: %.300s", first)}
}
