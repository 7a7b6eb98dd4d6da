package tfconv

import (
	"math/big"
	"regexp"
)

// The exponent has at most three digits, so that no quantity takes long to compare.
var quantitySyntax = regexp.MustCompile(`^([+-]?(?:\d+\.?\d*|\.\d+))(?:([KMGTPE]i|[numkMGTPE])|([eE][+-]?\d{1,3}))?$`)

var quantityUnits = map[string]*big.Rat{
	"n":  big.NewRat(1, 1e9),
	"u":  big.NewRat(1, 1e6),
	"m":  big.NewRat(1, 1e3),
	"":   big.NewRat(1, 1),
	"k":  big.NewRat(1e3, 1),
	"M":  big.NewRat(1e6, 1),
	"G":  big.NewRat(1e9, 1),
	"T":  big.NewRat(1e12, 1),
	"P":  big.NewRat(1e15, 1),
	"E":  big.NewRat(1e18, 1),
	"Ki": big.NewRat(1<<10, 1),
	"Mi": big.NewRat(1<<20, 1),
	"Gi": big.NewRat(1<<30, 1),
	"Ti": big.NewRat(1<<40, 1),
	"Pi": big.NewRat(1<<50, 1),
	"Ei": big.NewRat(1<<60, 1),
}

// parseQuantity spares a provider that only takes the models a dependency on k8s.io/apimachinery.
func parseQuantity(text string) (*big.Rat, bool) {
	parts := quantitySyntax.FindStringSubmatch(text)
	if parts == nil {
		return nil, false
	}
	number, unit, exponent := parts[1], parts[2], parts[3]
	amount, ok := new(big.Rat).SetString(number + exponent)
	if !ok {
		return nil, false
	}
	return amount.Mul(amount, quantityUnits[unit]), true
}
