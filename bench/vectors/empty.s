// The go command allows a function without a body only beside a file of assembly.
