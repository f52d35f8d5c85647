package barrier

import (
	"sync"

	"go.uber.org/atomic"

	"example.com/gclab/heap"
)

// Buffer is a batch of addresses on its way from a mutator to the collector.
type Buffer struct {
	Entries []heap.Address
	next    *Buffer
}

// Queue collects the buffers of many logs. Buffers are linked and recycled, so
// only a log that needs a new one can allocate; handing over and taking never do.
type Queue struct {
	capacity int
	// pending changes under mu. Read without it, it can miss only a buffer that is
	// being handed over, so it is exact in a pause and covers all that a handshake flushed.
	pending atomic.Int64

	mu           sync.Mutex
	filled, free *Buffer
}

// NewQueue returns a queue whose buffers hold capacity entries each.
func NewQueue(capacity int) *Queue { return &Queue{capacity: capacity} }

// Pending returns the number of entries handed over and not yet taken.
func (q *Queue) Pending() int { return int(q.pending.Load()) }

// Take removes a buffer, or returns nil. The caller recycles it.
func (q *Queue) Take() *Buffer {
	if q.Pending() == 0 {
		return nil
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	b := q.filled
	if b != nil {
		q.filled = b.next
		q.pending.Sub(int64(len(b.Entries)))
	}
	return b
}

// Recycle returns a buffer that has been processed.
func (q *Queue) Recycle(b *Buffer) {
	q.mu.Lock()
	defer q.mu.Unlock()
	b.Entries, b.next, q.free = b.Entries[:0], q.free, b
}

// Drain visits the entries of every pending buffer, which it may overwrite, and recycles it.
func (q *Queue) Drain(visit func([]heap.Address)) {
	for b := q.Take(); b != nil; b = q.Take() {
		visit(b.Entries)
		q.Recycle(b)
	}
}

// Discard drops every pending entry.
func (q *Queue) Discard() {
	for b := q.Take(); b != nil; b = q.Take() {
		q.Recycle(b)
	}
}

func (q *Queue) put(b *Buffer) {
	q.mu.Lock()
	defer q.mu.Unlock()
	b.next, q.filled = q.filled, b
	q.pending.Add(int64(len(b.Entries)))
}

func (q *Queue) empty() *Buffer {
	q.mu.Lock()
	defer q.mu.Unlock()
	b := q.free
	if b == nil {
		return &Buffer{Entries: make([]heap.Address, 0, q.capacity)}
	}
	q.free = b.next
	return b
}

// Log is one thread's private buffer for one queue, always the same. The zero Log is empty.
type Log struct {
	buffer *Buffer
	queue  *Queue
}

// Add logs a for q, and reports whether that filled a buffer and handed it over.
func (l *Log) Add(q *Queue, a heap.Address) (handedOver bool) {
	if l.buffer == nil {
		l.buffer, l.queue = q.empty(), q
	}
	b := l.buffer
	n := len(b.Entries)
	b.Entries = b.Entries[:n+1]
	b.Entries[n] = a
	if n+1 < cap(b.Entries) {
		return false
	}
	l.Flush()
	return true
}

// Flush hands over whatever has been logged.
func (l *Log) Flush() {
	if l.buffer != nil {
		l.queue.put(l.buffer)
		l.buffer = nil
	}
}
