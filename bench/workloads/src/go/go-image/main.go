// Go's image packages: drawing, dithering, and JPEG, PNG and GIF both ways.
package main

import (
	"bytes"
	"fmt"
	"hash/fnv"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"

	"workloads/internal/workload"
)

// paint draws rings and noise, in integers so that every target draws the same.
func paint(seed uint32) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, 640, 480))
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			seed = seed*1664525 + 1013904223
			picture.Set(x, y, color.NRGBA{uint8((x*x + y*y) >> 8), uint8(x + int(seed>>29)), uint8(x * y >> 7), 255})
		}
	}
	return picture
}

var encoders = []func(io.Writer, *image.RGBA) error{
	func(w io.Writer, m *image.RGBA) error { return jpeg.Encode(w, m, &jpeg.Options{Quality: 95}) },
	func(w io.Writer, m *image.RGBA) error { return jpeg.Encode(w, m, &jpeg.Options{Quality: 60}) },
	func(w io.Writer, m *image.RGBA) error {
		return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, m)
	},
	func(w io.Writer, m *image.RGBA) error { return gif.Encode(w, m, &gif.Options{NumColors: 16}) },
}

func main() {
	sum, veil := fnv.New64a(), image.NewUniform(color.Alpha{100})
	for round := range workload.Rounds(5) {
		picture := paint(uint32(round))
		for _, encode := range encoders {
			var file bytes.Buffer
			workload.Must(0, encode(&file, picture))
			decoded, _, err := image.Decode(&file)
			draw.DrawMask(picture, picture.Rect, workload.Must(decoded, err), image.Pt(3, 2), veil, image.Point{}, draw.Over)
		}
		sum.Write(picture.Pix)
	}
	fmt.Printf("%016x\n", sum.Sum64())
}
