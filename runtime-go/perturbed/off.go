// An ordinary build has these in place of on.go. They compile to nothing.

package runtime

func perturb()          {}
func linger()           {}
func toss() bool        { return false }
func initPerturbing()   {}
func startPerturbing()  {}
func reportPerturbing() {}
