// Package engine acts on the decisions of the rule packages. It finds what is due, makes the outside
// calls, and has package rotation store their outcomes.
//
// # Concurrency
//
// The unit of work is one secret or one workspace, and at most one step runs for a unit at a time.
// So only one goroutine ever writes to a workspace in HCP Terraform. A step holds no transaction across an
// outside call: each of its transactions loads the unit afresh, so an event, a reload or a person's
// request can be committed at any point in between. Waiting is a time stored with the unit, by this
// process's clock; a needless wake-up is harmless.
//
// A step that lists a whole vault only puts off the sweep of secrets that it shows unchanged. Their sweep waits for it, and
// their other listings do not.
//
// Beside a workspace's steps, others read its code and its past runs in the background. Those only read in HCP Terraform,
// and store nothing that a later commit has outdated.
//
// Any replica takes requests, but only the leader is in a [Term]; package leader says how it is chosen. The next leader
// treats the end of a term like a crash.
//
// # Crashes
//
// Every outside write follows a commit that says what it will be. A crash leaves one of these:
//
//	stored               may have happened     the next step
//	a hint                                     hands it to its secret, and lists that
//	a target             the variable's write  reads the variable, and writes that number if it is lower
//	a marker             the run's creation    searches for the marker before it creates another run
//	a verdict            the apply or discard  reads the run, and repeats the action if it is still open
//	a harmful verdict    the restoring write   reads the variable, and restores it if it holds the target
//	a notification's id  its sending           sends the same notices again, under that id
package engine
