// Package libraries names the modules on which the inspection tools are tried.
package libraries

import (
	_ "github.com/go-chi/chi/v5"
	_ "github.com/google/uuid"
)
