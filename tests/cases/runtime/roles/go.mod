module roles

go 1.26
