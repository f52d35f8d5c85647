package mutator

import "example.com/gclab/barrier"

// Attachment is what a collector keeps in one mutator: its hooks, with their logs, and any allocator.
// Its methods run on the mutator's goroutine, or while that is held in a pause or handshake.
type Attachment interface {
	barrier.Hooks
	// Flush hands over its logs.
	Flush()
	// Retire gives up the memory that it has set aside for allocation. It is called with [World.RetireTLABs].
	Retire()
	// Detach is called when the mutator ends, after Retire and Flush. It is not if the whole heap ends first.
	Detach()
}

// NoAttachment does nothing. Embed it and override what a collector needs.
type NoAttachment struct{ barrier.NoHooks }

// Flush implements Attachment.
func (NoAttachment) Flush() {}

// Retire implements Attachment.
func (NoAttachment) Retire() {}

// Detach implements Attachment.
func (NoAttachment) Detach() {}

// Attach has attach called as each mutator starts. It is for a collector that is being built.
// No pause can be under way during the call, which must not poll.
func (w *World) Attach(attach func(*Mutator) Attachment) { w.attach = attach }

// Attachment is for collectors: it returns what they attached to this mutator.
func (m *Mutator) Attachment() Attachment { return m.attachment }

// FlushBarriers is for collectors, in a pause or handshake. It hands over the mutator's logs and tallies.
func (m *Mutator) FlushBarriers() {
	m.barrier.Cards.Flush()
	m.attachment.Flush()
	m.barrier.FlushTallies()
}
