// Small types with methods, as graphics and physics have them.
package main

import "math"

type vec struct{ x, y, z float64 }

func (u vec) plus(v vec) vec      { return vec{u.x + v.x, u.y + v.y, u.z + v.z} }
func (u vec) minus(v vec) vec     { return vec{u.x - v.x, u.y - v.y, u.z - v.z} }
func (u vec) times(k float64) vec { return vec{u.x * k, u.y * k, u.z * k} }
func (u vec) dot(v vec) float64   { return u.x*v.x + u.y*v.y + u.z*v.z }
func (u vec) length() float64     { return math.Sqrt(u.dot(u)) }
func (u vec) unit() vec           { return u.times(1 / u.length()) }
func (u vec) reflected(n vec) vec { return u.minus(n.times(2 * u.dot(n))) }
func (u vec) towards(v vec) vec   { return u.times(0.7).plus(v.times(0.3)) }
func (u *vec) grow(k float64)     { u.x *= k; u.y *= k; u.z *= k }
func (u *vec) move(v vec)         { u.x += v.x; u.y += v.y; u.z += v.z }

func (u vec) cross(v vec) vec {
	return vec{u.y*v.z - u.z*v.y, u.z*v.x - u.x*v.z, u.x*v.y - u.y*v.x}
}

// triple has the same methods, but gc keeps it in memory.
type triple [3]float64

func (u triple) plus(v triple) triple      { return triple{u[0] + v[0], u[1] + v[1], u[2] + v[2]} }
func (u triple) minus(v triple) triple     { return triple{u[0] - v[0], u[1] - v[1], u[2] - v[2]} }
func (u triple) times(k float64) triple    { return triple{u[0] * k, u[1] * k, u[2] * k} }
func (u triple) dot(v triple) float64      { return u[0]*v[0] + u[1]*v[1] + u[2]*v[2] }
func (u triple) length() float64           { return math.Sqrt(u.dot(u)) }
func (u triple) unit() triple              { return u.times(1 / u.length()) }
func (u triple) reflected(n triple) triple { return u.minus(n.times(2 * u.dot(n))) }
func (u triple) towards(v triple) triple   { return u.times(0.7).plus(v.times(0.3)) }
func (u *triple) grow(k float64)           { u[0] *= k; u[1] *= k; u[2] *= k }
func (u *triple) move(v triple)            { u[0] += v[0]; u[1] += v[1]; u[2] += v[2] }

func (u triple) cross(v triple) triple {
	return triple{u[1]*v[2] - u[2]*v[1], u[2]*v[0] - u[0]*v[2], u[0]*v[1] - u[1]*v[0]}
}
