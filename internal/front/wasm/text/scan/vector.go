package scan

var shapes = [...]struct {
	name string
	lane Format
}{
	{"i8x16", Format{8, false}}, {"i16x8", Format{16, false}}, {"i32x4", Format{32, false}},
	{"i64x2", Format{64, false}}, {"f32x4", Format{32, true}}, {"f64x2", Format{64, true}},
}

// Shape reads the shape of a v128.const, and returns the format of its lanes.
func (s *Scanner) Shape() Format {
	for _, shape := range shapes {
		if s.Keyword(shape.name) {
			return shape.lane
		}
	}
	s.Unexpected("a vector shape such as i32x4")
	return shapes[0].lane
}

// Lanes calls read for each lane of a vector, with the place of the lane's
// lowest bit among the vector's 128. Each call must consume a token.
func (s *Scanner) Lanes(lane Format, read func(bit int)) {
	for bit := 0; bit < 128; bit += lane.Bits {
		if s.Token.Kind == Atom {
			read(bit)
		} else {
			s.failLaneCount(lane)
		}
	}
	if s.AtNumber() {
		s.failLaneCount(lane)
	}
}

// LaneIndex reads the index of a lane.
func (s *Scanner) LaneIndex() uint8 {
	index, err := parseUnsigned(s.Token.Text, Format{Bits: 8})
	if s.Token.Kind != Atom || err != nil {
		s.Fail(s.Token.Offset, "malformed lane index: unexpected token %.40s, expected a number below 256", s.Token.Text)
	}
	s.Next()
	return uint8(index)
}

func (s *Scanner) failLaneCount(lane Format) {
	s.Fail(s.Token.Offset, "invalid lane length: wrong number of lane literals, expected %d", 128/lane.Bits)
}
