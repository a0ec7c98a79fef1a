// The operators on any, which follow the rules for the types of the values held.

package core

import "cmp"

// rank orders the numeric types: an operation has the higher rank of its operands.
type rank int

const (
	byteRank rank = iota
	intRank
	floatRank
	notNumeric
)

func rankOf(v any) rank {
	switch v.(type) {
	case byte:
		return byteRank
	case int:
		return intRank
	case float64:
		return floatRank
	}
	return notNumeric
}

func widen(v any) float64 {
	if f, ok := v.(float64); ok {
		return f
	}
	return float64(ToInt(v))
}

func failOperator(op string, a, b any) {
	Fail("operator %s is not defined on %s and %s", op, kindOf(a), kindOf(b))
}

func calculate[T byte | int | float64](op string, a, b T) T {
	switch op {
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	}
	return a / b
}

func arithmetic(op string, a, b any) any {
	switch max(rankOf(a), rankOf(b)) {
	case byteRank:
		return calculate(op, a.(byte), b.(byte))
	case intRank:
		return calculate(op, ToInt(a), ToInt(b))
	case notNumeric:
		failOperator(op, a, b)
	}
	return calculate(op, widen(a), widen(b))
}

func Add(a, b any) any {
	_, leftIsString := a.(string)
	if _, rightIsString := b.(string); leftIsString || rightIsString {
		return Text(a) + Text(b)
	}
	return arithmetic("+", a, b)
}

func Subtract(a, b any) any { return arithmetic("-", a, b) }
func Multiply(a, b any) any { return arithmetic("*", a, b) }
func Divide(a, b any) any   { return arithmetic("/", a, b) }

func Remainder(a, b any) any {
	switch max(rankOf(a), rankOf(b)) {
	case byteRank:
		return a.(byte) % b.(byte)
	case floatRank, notNumeric:
		failOperator("%", a, b)
	}
	return ToInt(a) % ToInt(b)
}

// unary checks an operand, and gives the integer n in a form that leaves the operand's type as it is.
func unary(op string, v any, highest rank, n int) any {
	if rankOf(v) > highest {
		Fail("operator %s is not defined on %s", op, kindOf(v))
	}
	if rankOf(v) == byteRank {
		return byte(n)
	}
	return n
}

func Step(v any, by int) any { return Add(v, unary("++ or --", v, floatRank, by)) }
func Plus(v any) any         { return Multiply(v, unary("+", v, floatRank, 1)) }
func Negate(v any) any       { return Multiply(v, unary("-", v, floatRank, -1)) }
func Complement(v any) any   { return Subtract(unary("~", v, intRank, -1), v) }

func ordered[T cmp.Ordered](op string, a, b T) bool {
	switch op {
	case "<":
		return a < b
	case "<=":
		return a <= b
	case ">":
		return a > b
	case ">=":
		return a >= b
	}
	return a == b
}

func compare(op string, a, b any) bool {
	switch max(rankOf(a), rankOf(b)) {
	case byteRank, intRank:
		return ordered(op, ToInt(a), ToInt(b))
	case floatRank:
		return ordered(op, widen(a), widen(b))
	}
	left, leftIsString := a.(string)
	right, rightIsString := b.(string)
	if !leftIsString || !rightIsString {
		failOperator(op, a, b)
	}
	return ordered(op, left, right)
}

func Less(a, b any) bool           { return compare("<", a, b) }
func LessOrEqual(a, b any) bool    { return compare("<=", a, b) }
func Greater(a, b any) bool        { return compare(">", a, b) }
func GreaterOrEqual(a, b any) bool { return compare(">=", a, b) }

// EqualNumber compares an any with a plain number.
func EqualNumber(a, b any) bool {
	return max(rankOf(a), rankOf(b)) != notNumeric && compare("==", a, b)
}
