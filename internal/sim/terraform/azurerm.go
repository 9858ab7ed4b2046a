package terraform

import "strings"

// loosenAzurerm lets a configuration take the azurerm that scripts/real-tools installs. The module and the examples
// require 4.81, and conda-forge has none that new.
func loosenAzurerm(text string) string {
	return strings.ReplaceAll(text, `"~> 4.81"`, `"~> 4.74"`)
}
