// Prints a hash of the bits that each of the library's functions gives over a range of arguments.
package main

import (
	"math"
	"math/cmplx"
	"math/rand"
)

func digest(name string, f func(x, y float64) complex128) {
	var hash uint64
	for i := range 400 {
		z := f(float64(i-150)/37, float64(i*7%400-100)/53)
		for _, part := range []float64{real(z), imag(z)} {
			if part == part {
				hash = hash*31 + math.Float64bits(part)
			}
		}
	}
	println(name, hash)
}

func main() {
	for i, f := range []func(float64) float64{
		math.Acos, math.Acosh, math.Asin, math.Asinh, math.Atan, math.Atanh, math.Cbrt, math.Cos, math.Cosh, math.Erf,
		math.Erfc, math.Erfcinv, math.Erfinv, math.Exp, math.Exp2, math.Expm1, math.Gamma, math.J0, math.J1, math.Log,
		math.Log10, math.Log1p, math.Log2, math.Sin, math.Sinh, math.Tan, math.Tanh, math.Y0, math.Y1,
		func(x float64) float64 { y, _ := math.Lgamma(x); return y },
		func(x float64) float64 { s, c := math.Sincos(x * 1e9); return s - c },
		func(x float64) float64 { return math.Jn(3, x) + math.Yn(3, x) },
	} {
		print(i, " ")
		digest("real", func(x, y float64) complex128 { return complex(f(x), f(y/7)) })
	}
	for i, f := range []func(x, y float64) float64{math.Atan2, math.Hypot, math.Mod, math.Pow, math.Remainder} {
		print(i, " ")
		digest("pair", func(x, y float64) complex128 { return complex(f(x, y), f(y, x)) })
	}
	for i, f := range []func(complex128) complex128{
		cmplx.Acos, cmplx.Acosh, cmplx.Asin, cmplx.Asinh, cmplx.Atan, cmplx.Atanh, cmplx.Cos, cmplx.Cosh, cmplx.Cot,
		cmplx.Exp, cmplx.Log, cmplx.Log10, cmplx.Sin, cmplx.Sinh, cmplx.Sqrt, cmplx.Tan, cmplx.Tanh,
		func(z complex128) complex128 { return cmplx.Pow(z, 0.3+0.7i) },
		func(z complex128) complex128 { return (0.3 + 0.7i) / z },
	} {
		print(i, " ")
		digest("complex", func(x, y float64) complex128 { return f(complex(x, y)) })
	}
	source := rand.New(rand.NewSource(1))
	zipf := rand.NewZipf(source, 1.1, 2, 1000)
	digest("random", func(x, y float64) complex128 {
		return complex(source.NormFloat64()*x+y, source.ExpFloat64()+float64(zipf.Uint64()))
	})
}
