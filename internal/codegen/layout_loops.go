package codegen

// A loop's last node goes back to its first by a taken branch. In front of the header it would fall into it instead:
//
//	head:  ...                         jump head
//	       branch exit         latch:  moves
//	latch: moves        =>     head:   ...
//	       jump head                   branch not exit, latch
//
// That costs a jump into the loop, and a taken branch on the way that used to fall into the node.

// jumpCost is what an unconditional jump costs beyond being taken, as a share of that.
const jumpCost = 0.3

// turnLoops moves the last node of each loop in front of its header, if fewer branches are then taken.
// Each node moves once for each loop around it, so the time is linear.
func (l *layout) turnLoops() {
	for i := range l.loops {
		l.loops[i].cursor = -1 // now: the place of its header
	}
	for place, n := range l.order {
		loop := l.nodes[n].loop
		header := l.f.Loops[loop].Blocks.Start
		if loop == 0 || l.nodes[n].cold {
			continue
		}
		if n == header {
			l.loops[loop].cursor = int32(place)
			continue
		}
		top, next := int(l.loops[loop].cursor), int32(-1)
		if place+1 < len(l.order) {
			next = l.order[place+1]
		}
		isLast := next < 0 || l.nodes[next].cold || l.loopAround(loop, l.f.Loops[l.nodes[next].loop].Blocks.Start) != loop
		if top > 0 && isLast && l.gainFromTurning(l.order[top-1], header, l.order[place-1], n, next) > 0 {
			copy(l.order[top+1:], l.order[top:place])
			l.order[top], l.loops[loop].cursor = n, -1
		}
	}
}

// gainFromTurning compares the orders entry, header, ..., before, last, next and entry, last, header, ..., before, next.
func (l *layout) gainFromTurning(entry, header, before, last, next int32) float32 {
	return l.fallThrough(last, header) + l.fallThrough(before, next) -
		l.fallThrough(entry, header) - l.fallThrough(before, last) - l.fallThrough(last, next)
}

// fallThrough returns what is saved if one node follows another.
func (l *layout) fallThrough(from, to int32) (saved float32) {
	ways := 0
	for target, weight := range l.links(from) {
		if ways++; ways > 2 {
			return 0
		} else if target == to {
			saved += weight
		}
	}
	if ways == 1 {
		saved *= 1 + jumpCost
	}
	return saved
}
