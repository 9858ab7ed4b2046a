package tfe

import (
	"context"
	"net/url"
	"strconv"

	gotfe "github.com/hashicorp/go-tfe"

	"github.com/wobump/wobump/internal/remote"
)

const (
	pageSize = 100
	// maxPages stops a server whose lists never end.
	maxPages = 100
)

// listPage returns one page of a list. Pages count from 1.
func listPage[T any](ctx context.Context, c *Client, doing, path string, number int) (items []T, more bool, err error) {
	reply, err := get[struct {
		Data []T `json:"data"`
		Meta struct {
			Pagination gotfe.Pagination `json:"pagination"`
		} `json:"meta"`
	}](ctx, c, doing, path, url.Values{"page[number]": {strconv.Itoa(number)}, "page[size]": {strconv.Itoa(pageSize)}})
	if err != nil {
		return nil, false, err
	}
	if reply.Data == nil {
		// Taken for an empty list, this would say that a variable or a run does not exist.
		return nil, false, &remote.Failure{Cause: doing + ": the reply holds no list"}
	}
	return reply.Data, reply.Meta.Pagination.NextPage != 0, nil
}

// listAll follows a list to its end, and returns all of it or nothing.
func listAll[T any](ctx context.Context, c *Client, doing, path string) ([]T, error) {
	var all []T
	for number := 1; number <= maxPages; number++ {
		items, more, err := listPage[T](ctx, c, doing, path, number)
		if err != nil {
			return nil, err
		}
		if all = append(all, items...); !more {
			return all, nil
		}
	}
	return nil, &remote.Failure{Cause: doing + ": the list does not end"}
}
