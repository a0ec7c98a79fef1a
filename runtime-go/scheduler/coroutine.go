// The coroutines of iter.Pull: two goroutines that pass a thread back and forth without the scheduler.

package runtime

type coro struct {
	other *g // the side that is not running
}

func newcoro(fn func(*coro)) *coro {
	c := new(coro)
	body := func() { fn(c) }
	pin()
	c.other = spawn(body, returnAddress(getfp()), false)
	c.other.coroutine, c.other.waitReason = c, "coroutine"
	if b := c.other.bubble; b != nil {
		b.block(c.other)
	}
	unpin()
	return c
}

// passThread lets other go on in place of self, with the thread's lock if there is one.
func passThread(self, other *g) {
	if self.lockedTo != nil {
		other.lockedTo, other.locks, self.m.lockedG = self.m, self.locks, other
		self.lockedTo, self.locks = nil, threadLocks{}
	}
}

func coroswitch(c *coro) {
	self := getg()
	mp := pin()
	other := c.other
	c.other = self
	traceEvent(tracedBlock, self, "coroutine")
	self.status, self.waitReason = gWaiting, "coroutine"
	passThread(self, other)
	other.unblock()
	if self.bubble != nil {
		self.bubble.block(self)
	}
	switchTo(mp, other)
	unpin()
}
