module gscript

go 1.26
