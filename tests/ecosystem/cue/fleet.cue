import (
	"encoding/base64"
	"crypto/sha256"
	"encoding/hex"
	"list"
	"math"
	"strings"
)

#Service: {
	name:     =~"^[a-z]+-[0-9]+$"
	replicas: *1 | int & >0 & <=64
	tier:     *"web" | "batch" | "cache"
	port?:    uint16
	if tier == "web" {
		port: *8080 | _
	}
	labels: [string]: string
	labels: app:      strings.ToUpper(name)
	secret: base64.Encode(null, name)
	digest: hex.Encode(sha256.Sum256(name))
}

services: [Name=string]: #Service & {name: Name}
for i in list.Range(0, 150, 1) {
	services: "node-\(i)": {
		if mod(i, 3) == 0 {tier: "batch"}
		if mod(i, 4) == 0 {replicas: 1 + mod(i*i, 63)}
	}
}

total:  list.Sum([for s in services {s.replicas}])
mean:   "\(total/len(services))"
large:  "\(math.Pow(3, 60))"
sorted: list.Sort([for s in services if s.replicas > 40 {s.name}], list.Descending)
