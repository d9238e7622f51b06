package wasm

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/native"
)

// dataImage is a module's active data segments, as pages that its instances share until they write to them.
type dataImage struct {
	wanted atomic.Bool // a module that is instantiated only once does without
	once   sync.Once
	image  *native.Image // nil if the segments must be copied
}

// mapData applies all active data segments to a new instance at once, or reports that it did not.
func (in *Instance) mapData() (bool, error) {
	m, d := in.code.module, &in.code.data
	if len(m.Data) == 0 || in.memory == nil || in.memory.owner != in || !in.memory.guarded {
		return false, nil
	}
	if !d.wanted.Load() {
		d.wanted.Store(true)
		return false, nil
	}
	if d.once.Do(func() { d.image = imageOf(m) }); d.image == nil {
		return false, nil
	}
	return in.memory.native.Map(d.image)
}

// imageOf returns nil unless every active segment has a constant place within the memory.
func imageOf(m *module.Module) *native.Image {
	start, end := uint64(math.MaxUint32), uint64(0)
	for i := range m.Data {
		if segment := &m.Data[i]; segment.Mode == module.Active {
			if segment.Base.Op != module.I32Const {
				return nil
			}
			start, end = min(start, segment.Base.Bits[0]), max(end, segment.Base.Bits[0]+uint64(len(segment.Bytes)))
		}
	}
	if end > m.Memories[0].Min*PageSize {
		return nil
	}
	image := native.NewImage(start, end)
	for i := 0; i < len(m.Data) && image != nil; i++ {
		if segment := &m.Data[i]; segment.Mode == module.Active && image.Write(segment.Bytes, segment.Base.Bits[0]) != nil {
			image.Free()
			return nil
		}
	}
	return image
}

func (d *dataImage) free() {
	if d.image != nil {
		d.image.Free()
	}
}
