package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/csv"
	"encoding/gob"
	"encoding/hex"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/BurntSushi/toml"
	"go.etcd.io/bbolt"
	"gopkg.in/yaml.v3"
)

type item struct {
	Name  string  `json:"name" xml:"name,attr"`
	Price float64 `json:"price"`
	Count int     `json:"count,omitempty"`
}

type order struct {
	ID     int64     `json:"id"`
	Client string    `json:"client"`
	Placed time.Time `json:"placed"`
	IsPaid bool      `json:"paid"`
	Tags   []string  `json:"tags"`
	Items  []item    `json:"items"`
	Note   *string   `json:"note,omitempty"`
}

type ledger struct{ Orders []order }

var random = rand.New(rand.NewPCG(1, 2))

func orders(n int) []order {
	names := strings.Fields(string(files("doc", "go_spec.html", 1)[0]) + strings.Repeat(" café Zürich 東京", 100))
	name := func() string { return names[random.IntN(len(names))] }
	all := make([]order, n)
	for i := range all {
		o := &all[i]
		*o = order{ID: random.Int64N(10 << (i % 40)), Client: name() + " " + name(), IsPaid: i%3 != 0}
		o.Placed = time.Unix(1.6e9+random.Int64N(2e8), 0).UTC()
		for range 1 + random.IntN(5) {
			o.Tags = append(o.Tags, name())
			o.Items = append(o.Items, item{name(), float64(random.IntN(1e5)) / 100, random.IntN(12)})
		}
		if i%4 == 0 {
			o.Note = new(name())
		}
	}
	return all
}

func records() {
	all := orders(3000)
	text := must(json.Marshal(all))
	check(json.Unmarshal(text, new([]order)))
	var loose any
	check(json.NewDecoder(bytes.NewReader(must(json.MarshalIndent(all, "", "  ")))).Decode(&loose))
	check(json.NewEncoder(io.Discard).Encode(loose))
	check(xml.Unmarshal(must(xml.Marshal(ledger{all})), new(ledger)))

	var buffer bytes.Buffer
	check(gob.NewEncoder(&buffer).Encode(all))
	check(gob.NewDecoder(&buffer).Decode(new([]order)))
	table := csv.NewWriter(&buffer)
	for _, o := range all {
		price := strconv.FormatFloat(o.Items[0].Price, 'f', -1, 64)
		check(table.Write([]string{strconv.FormatInt(o.ID, 10), o.Client, price, o.Placed.Format(time.DateTime)}))
	}
	table.Flush()
	for _, row := range must(csv.NewReader(&buffer).ReadAll()) {
		must(strconv.Atoi(row[0]))
		must(strconv.ParseFloat(row[2], 64))
		must(time.Parse(time.DateTime, row[3])).AddDate(0, 1, 0).Weekday()
	}
}

func configuration() {
	all := ledger{orders(1500)}
	check(yaml.Unmarshal(must(yaml.Marshal(all)), new(ledger)))
	check(toml.Unmarshal(must(toml.Marshal(all)), new(ledger)))
}

func archives() {
	var zipped, tarred bytes.Buffer
	packer := gzip.NewWriter(&tarred)
	zipper, tarrer := zip.NewWriter(&zipped), tar.NewWriter(packer)
	for i, text := range files("src/net", "*.go", 200) {
		sum := sha256.Sum256(text)
		name := fmt.Sprintf("%03d/%s", i, hex.EncodeToString(sum[:]))
		must(must(zipper.Create(name)).Write(text))
		check(tarrer.WriteHeader(&tar.Header{Name: name, Size: int64(len(text))}))
		must(tarrer.Write(must(base64.StdEncoding.DecodeString(base64.StdEncoding.EncodeToString(text)))))
	}
	for _, writer := range []io.Closer{zipper, tarrer, packer} {
		check(writer.Close())
	}
	for _, file := range must(zip.NewReader(bytes.NewReader(zipped.Bytes()), int64(zipped.Len()))).File {
		must(io.ReadAll(must(file.Open())))
	}
	reader := tar.NewReader(must(gzip.NewReader(&tarred)))
	for _, err := reader.Next(); err != io.EOF; _, err = reader.Next() {
		must(io.Copy(io.Discard, reader))
	}
}

func images() {
	for _, file := range files("src/image/testdata", "video-001*.png", 8) {
		picture := must(png.Decode(bytes.NewReader(file)))
		canvas := image.NewRGBA(picture.Bounds())
		draw.Draw(canvas, canvas.Rect, picture, image.Point{}, draw.Over)
		var buffer bytes.Buffer
		check(jpeg.Encode(&buffer, canvas, nil))
		check(png.Encode(io.Discard, must(jpeg.Decode(&buffer))))
	}
}

func numbers() {
	sum, product, total := new(big.Rat), big.NewInt(1), 0.0
	for i := int64(1); i < 1500; i++ {
		sum.Add(sum, big.NewRat(1, i))
		product.Mul(product, big.NewInt(i))
		small := big.NewInt(random.Int64())
		small.Exp(small, big.NewInt(i), big.NewInt(1e18+9)).Sub(small, big.NewInt(i)).Cmp(product)
		new(big.Int).SetString(small.String(), 10)
	}
	for range 50_000 {
		x := random.NormFloat64()
		total += math.Exp(x) + math.Log(math.Abs(x)) + math.Sin(x)*math.Pow(1.5, x) + math.Floor(math.Mod(100*x, 7)) + math.Max(x, math.Atan(x))
		must(strconv.ParseFloat(strconv.FormatFloat(total, 'g', -1, 64), 64))
	}
	fmt.Fprint(io.Discard, sum.FloatString(50), product)
}

func store() {
	folder := must(os.MkdirTemp("", "store"))
	defer os.RemoveAll(folder)
	db := must(bbolt.Open(filepath.Join(folder, "db"), 0o600, &bbolt.Options{NoSync: true}))
	defer db.Close()
	for range 40 {
		check(db.Update(func(tx *bbolt.Tx) error {
			bucket := must(tx.CreateBucketIfNotExists([]byte("orders")))
			for range 500 {
				key := binary.BigEndian.AppendUint32(nil, random.Uint32N(30_000))
				if bucket.Get(key) != nil {
					check(bucket.Delete(key))
				} else {
					check(bucket.Put(key, binary.AppendUvarint(nil, random.Uint64N(1e5))))
				}
			}
			return bucket.ForEach(func(_, value []byte) error { binary.Uvarint(value); return nil })
		}))
	}
}
