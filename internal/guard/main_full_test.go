//go:build full

package guard_test

func init() { checks = 40 }
