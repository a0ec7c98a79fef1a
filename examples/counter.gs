// Each call of counter makes a closure with a count of its own. Try:
//   funcval run examples/counter.gs
//   funcval build -gcflags=-m examples/counter.gs
func int() counter(int step) {
    int count = 0;
    int next() {
        count += step;
        return count;
    }
    return next;
}

func int() ones = counter(1);
func int() tens = counter(10);
for (int i = 0; i < 3; i++) {
    println(ones() + " " + tens());
}
