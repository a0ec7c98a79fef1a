package shapes

import (
	"math"
	"slices"
)

type Shape interface{ Area() float64 }

type Circle struct{ Radius float64 }

type Square struct{ Side float64 }

func (this Circle) Area() float64 { return math.Pi * this.Radius * this.Radius }

func (s Square) Area() float64 { return math.Pow(s.Side, 2) }

func Largest[S Shape](shapes []S) S {
	return slices.MaxFunc(shapes, func(a, b S) int { return int(a.Area() - b.Area()) })
}
