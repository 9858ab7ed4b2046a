package keyvault_test

import (
	"testing"
	"time"
)

func TestListingsLeaveAQuarterOfTheVaultsLimit(t *testing.T) {
	play(t, func(s *scene) {
		began := time.Now()
		for time.Since(began) < 10*time.Second {
			s.lists()
		}
		equal(s, (len(s.world.Calls())+50)/100*100, 3000)
	})
}
