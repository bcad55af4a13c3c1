package graphfile

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// The functions in this file parse decimal numbers eight digits at a time, with
// the digits as the bytes of one 64-bit word. So their text needs eight bytes of
// capacity from its last byte on.

// maxFives is the largest k for which 5^k fits in 63 bits.
const maxFives = 27

var tens, fives = powers(10), powers(5)

// powers returns a table of 32, so that masking an index removes its bounds check.
func powers(base uint64) (table [32]uint64) {
	table[0] = 1
	for k := 1; k < len(table); k++ {
		table[k] = table[k-1] * base
	}
	return table
}

func load(text []byte, at int) uint64 { return binary.LittleEndian.Uint64(text[at : at+8]) }

// leadingDigits returns the value and count of the digits that start a word.
func leadingDigits(word uint64) (value uint64, count int) {
	// This leaves 0 to 9 in the bytes of digits. Adding 0x76 sets the top bit of any other.
	word ^= 0x3030303030303030
	count = bits.TrailingZeros64((word+0x7676767676767676|word)&0x8080808080808080) >> 3
	// Each product joins neighbours: digits into pairs, then fours, then eight.
	word = word << uint(64-8*count) * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return word * (10000<<32 + 1) >> 32, count
}

// scanWeight reads the unsigned decimal number at text[at:], which a byte that
// is no part of it must follow. It gives the same bits as strconv.ParseFloat, in
// a third of the time, but declines long fractions and unusual exponents. It stops after
// eight digits of a whole part or an exponent, so the caller must check that the field ends at end.
func scanWeight(text []byte, at int) (weight float64, end int, ok bool) {
	mantissa, count := leadingDigits(load(text, at))
	end, scale := at+count, 0
	if text[end] == '.' {
		end++
		for more := 8; more == 8; {
			var value uint64
			value, more = leadingDigits(load(text, end))
			if mantissa >= tens[(19-more)&31] { // A uint64 holds 19 digits.
				return 0, 0, false
			}
			mantissa, scale, end = mantissa*tens[more&31]+value, scale+more, end+more
		}
	}
	if count+scale == 0 {
		return 0, 0, false
	}
	if text[end] == 'e' || text[end] == 'E' {
		sign := text[end+1]
		if sign != '-' && sign != '+' {
			return 0, 0, false
		}
		exponent, count := leadingDigits(load(text, end+2))
		if count == 0 {
			return 0, 0, false
		}
		scale, end = scale+int(exponent)*(int(sign)-','), end+2+count // ',' lies between '+' and '-'
	}
	if scale == 0 || mantissa == 0 {
		return float64(mantissa), end, true
	}
	if uint(scale) > maxFives {
		return 0, 0, false
	}
	return overPowerOfTen(mantissa, scale), end, true
}

// overPowerOfTen returns m/10^k, correctly rounded. It divides by 5^k to 62 bits
// and keeps any remainder in the lowest, so that converting rounds just once.
func overPowerOfTen(m uint64, k int) float64 {
	divisor := fives[k&31]
	up, down := bits.LeadingZeros64(m), bits.LeadingZeros64(divisor)
	m <<= up & 63
	quotient, remainder := bits.Div64(m>>2, m<<62, divisor<<(down&63))
	quotient |= min(remainder, 1)
	// The factor is the power of two that undoes the shifts and completes 5^k to 10^k.
	return float64(int64(quotient)) * math.Float64frombits(uint64(1023+down-up-62-k)<<52)
}
