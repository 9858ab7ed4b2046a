package phrase

import "fmt"

// These functions write the commands that people paste from a message. A command ends its message, after a colon and with
// no full stop. Ids, and the names of secrets and workspaces, have no character that a shell treats specially.

// Retry is the command that tries a rotation again.
func Retry(rotationID string) string { return "wobump retry " + rotationID }

// RetryTargeted is the command that tries a rotation again with a targeted run.
func RetryTargeted(rotationID string) string { return Retry(rotationID) + " --targeted" }

// ThenRetry ends a message that has said what to fix. It begins with a space.
func ThenRetry(rotationID string) string { return " Then retry: " + Retry(rotationID) }

// Rotate is the command that rotates a secret in one workspace. The reason is a few plain words of wobump's own.
func Rotate[S, W ~string](secret S, workspace W, reason string) string {
	return fmt.Sprintf(`wobump rotate %s --workspace %s --reason "%s"`, secret, workspace, reason)
}

// RotateEverywhere is the command that rotates a secret in all its workspaces, or renews it for all its consumers.
func RotateEverywhere[S ~string](secret S, reason string) string {
	return fmt.Sprintf(`wobump rotate %s --reason "%s"`, secret, reason)
}

// Unfreeze is the command that ends a freeze.
func Unfreeze(freezeID string) string { return "wobump unfreeze " + freezeID }

// Seed is the command that creates the variables which a workspace lacks.
func Seed[W ~string](workspace W) string { return "wobump seed --all --workspace " + string(workspace) }

// Status is the command that shows what the bindings of a secret need.
func Status[S ~string](secret S) string { return "wobump status --secret " + string(secret) }
