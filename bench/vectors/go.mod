module vectors

go 1.26.0

require (
	filippo.io/mlkem768 v0.0.0-20240821141156-859a9b3f2ff6
	github.com/disintegration/imaging v1.6.2
	github.com/go-audio/audio v1.0.0
	golang.org/x/net v0.64.0
	gonum.org/v1/gonum v0.17.0
)

require (
	golang.org/x/crypto v0.60.0 // indirect
	golang.org/x/image v0.25.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/text v0.44.0 // indirect
)
