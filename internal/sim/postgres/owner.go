package postgres

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"strconv"
	"syscall"
)

// An owner is the user that PostgreSQL runs as, since it refuses to run as root. Nil stands for the current user.
type owner struct{ uid, gid uint32 }

func findOwner() (*owner, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return nil, err
	}
	uid, uidErr := strconv.ParseUint(nobody.Uid, 10, 32)
	gid, gidErr := strconv.ParseUint(nobody.Gid, 10, 32)
	return &owner{uint32(uid), uint32(gid)}, errors.Join(uidErr, gidErr)
}

// tempDir is one that the owner can reach, which root's own TMPDIR may not be.
func (o *owner) tempDir() string {
	if o == nil {
		return os.TempDir()
	}
	return "/tmp"
}

func (o *owner) give(paths ...string) (err error) {
	if o == nil {
		return nil
	}
	for _, path := range paths {
		err = errors.Join(err, os.Chown(path, int(o.uid), int(o.gid)))
	}
	return err
}

func (o *owner) run(cmd *exec.Cmd) {
	if o != nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: o.uid, Gid: o.gid}}
	}
}

// explain adds a remedy to a permission error, which root would not expect to get.
func (o *owner) explain(err error) error {
	if o != nil && errors.Is(err, os.ErrPermission) {
		return fmt.Errorf("%w\nPostgreSQL refuses root, so it runs as nobody, who must be able to reach its programs. "+
			"Move them out of root's own folders, or work as another user", err)
	}
	return err
}
