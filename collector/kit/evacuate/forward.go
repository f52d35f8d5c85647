package evacuate

import "example.com/gclab/heap"

// cohort is a young object's age, or tenured.
type cohort int

const tenured cohort = heap.MaxAge + 1

func cohortOf(header heap.Header, zone Zone) cohort {
	if zone&Young == 0 {
		return tenured
	}
	return cohort(header.Age())
}

// forward returns where an object of the collection set is to be found, copying
// it if nobody has. It also returns the slots that the caller must now scan.
//
// The forwarding pointer goes in before the copy is made. That is enough, since
// only the winner touches the copy, and the losers want nothing but its address.
//
// This is most of a young pause, and calls would cost more than its steps do.
func (c *Copier) forward(object heap.Address, zone Zone) (heap.Address, heap.Slots) {
	header := object.Header()
	if header.Forwarded() {
		return header.Forwardee(), heap.Slots{}
	}
	if header.SelfForwarded() {
		return object, heap.Slots{}
	}
	size, cohort, to := header.SizeOf(object), cohortOf(header, zone), Old
	if int(cohort) < c.rules.Threshold {
		to = Survivor
	}
	buffer := &c.buffers[to&1]
	duplicate := buffer.Start
	if duplicate.Plus(size) <= buffer.fetched {
		buffer.Start = duplicate.Plus(size)
	} else if duplicate, to = c.allocate(to, size); duplicate == 0 {
		return c.fail(object, zone, header)
	}

	if c.alone {
		object.SetHeader(heap.ForwardingTo(duplicate))
	} else if !object.CompareAndSwapHeader(header, heap.ForwardingTo(duplicate)) {
		c.retract(to, heap.SpanOf(duplicate, size))
		return c.forward(object, zone)
	}

	c.copied[to&1][cohort] += size
	c.cluster = heap.Span{Start: min(c.cluster.Start, object), End: max(c.cluster.End, object.Plus(size))}
	if to == Survivor {
		duplicate.SetHeader(header.Older())
	} else {
		duplicate.SetHeader(header)
		c.offsets.Record(heap.SpanOf(duplicate, size))
		if c.rules.Black != nil {
			c.rules.Black.Claim(duplicate)
		}
	}
	if header.Kind() != heap.Instance {
		heap.Move(duplicate.Plus(heap.Word), object.Plus(heap.Word), size-heap.Word)
		if header.Kind() == heap.PrimitiveArray {
			return duplicate, heap.Slots{}
		}
		return duplicate, c.adopt(duplicate, header)
	}
	for offset := heap.Word; offset < size; offset += heap.Word {
		*duplicate.Plus(offset).Word() = *object.Plus(offset).Word()
	}
	return duplicate, header.SlotsOf(duplicate)
}
