package scan

import (
	"strconv"

	"github.com/hashicorp/hcl/v2"
)

// A place is a line of a file. The line is 0 where there is none.
type place struct {
	file string
	line int
}

func placeOf(r hcl.Range) place { return place{r.Filename, r.Start.Line} }

func (p place) String() string {
	if p.line == 0 {
		return p.file
	}
	return p.file + ":" + strconv.Itoa(p.line)
}

const secretType = "azurerm_key_vault_secret" //nolint:gosec // A type's name, not a credential.
