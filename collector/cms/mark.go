package cms

import "example.com/gclab/collector"

// initialMark greys the old objects that the roots and any young object refer to.
func (c *cms) initialMark(p *collector.Pause) {
	p.Name = initialMarkPause
	y, old := &c.cycle, c.old.lists.Span
	c.Env.World.RetireTLABs()
	c.old.stage = marking
	c.Marks.SetLimit(old, old.End)
	y.references.Begin(false)
	y.marker.PushRoots(c.Env.World)
	y.young = c.AppendYoung(y.young[:0])
	for i := range y.young {
		y.marker.Tracer(0).Finish(&y.young[i])
	}
}

// remark scans again all that has no barrier, and the cards that precleaning has not caught up with.
func (c *cms) remark(p *collector.Pause) {
	p.Name = collector.PauseRemark
	y := &c.cycle
	c.Env.World.RetireTLABs()
	y.remarker.PushRoots(c.Env.World)
	y.young = c.AppendYoung(y.young[:0])
	y.cursor.Reset(len(y.young) + c.chunks())
	p.Parallel(y.remarkTask)
	p.Parallel(y.remarker.Drain())
	y.remarker.ProcessReferences()
	c.old.stage = sweeping
}

func (c *cms) remarkShare(w *collector.Worker) {
	y := &c.cycle
	tracer := y.remarker.Tracer(w.Index)
	for i := range y.cursor.Claims {
		if i < len(y.young) {
			tracer.Finish(&y.young[i])
		} else {
			c.rescanChunk(tracer, i-len(y.young))
		}
	}
}
