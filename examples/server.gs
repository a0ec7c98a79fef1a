// Answers with an object as JSON. Try:
//   funcval run examples/server.gs 127.0.0.1:8000
//   curl '127.0.0.1:8000/p?name=Ada'
class Person {
    string name;
    int visit;
}

int visits = 0;

func (HttpContext) handle(HttpContext ctx) {
    Person p = Person();
    p.name = ctx.formValue("name");
    p.visit = visits++;
    ctx.JSON(200, p);
}

httpHandle("get", "/p", handle);

string[] args = System().getOSArgs();
string address = "127.0.0.1:8000";
if (len(args) > 2) address = args[2];
httpRun(address);
