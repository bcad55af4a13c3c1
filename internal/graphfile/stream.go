package graphfile

import (
	"bufio"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"errors"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/latentgraph/latentgraph/internal/fault"
)

const (
	// blockSize keeps a block and its arcs in a core's own cache.
	blockSize = 128 << 10
	// maxLine bounds the memory that one line or quoted field can take.
	maxLine = 16 << 20
	// padding is the spare capacity after a block, so that its last digits can
	// be loaded as a word too.
	padding = 8
	// The layout is inferred from sampleRows lines, or fewer if they are so long
	// that they pass sampleBytes.
	sampleRows  = 100
	sampleBytes = 1 << 20
	// maxHashtags ends the sample of a file whose labels start as comments do.
	maxHashtags = 10_000
)

func sampleIsFull(rows, size int) bool { return rows >= sampleRows || rows >= 3 && size >= sampleBytes }

var (
	errLongLine = fault.Newf(fault.ErrTooLarge, "the line is longer than %d MiB", maxLine>>20)
	// errEnd is the clean end, which a failure that wraps io.EOF is not.
	errEnd = errors.New("end of text")
)

// A stream cuts UTF-8 text into blocks of whole lines.
type stream struct {
	text      io.Reader
	blockSize int
	carried   []byte // the start of the next block
	err       error  // errEnd after the last block
}

func newStream(r io.Reader, blockSize int) (*stream, error) {
	buffered := bufio.NewReaderSize(r, 32<<10)
	magic, err := buffered.Peek(2)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	r = buffered
	if string(magic) == "\x1f\x8b" {
		if r, err = gzip.NewReader(buffered); err != nil {
			return nil, explain(err)
		}
	}
	return &stream{text: transform.NewReader(r, unicode.BOMOverride(transform.Nop)), blockSize: blockSize}, nil
}

// explain marks the errors that come from the data and not from the device.
func explain(err error) error {
	var corrupt flate.CorruptInputError
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, gzip.ErrHeader) || errors.Is(err, gzip.ErrChecksum) || errors.As(err, &corrupt) {
		return fault.Invalidf("the data is cut short or corrupt: %w", err)
	}
	return err
}

// next appends at least one whole line to dst, and about size bytes, unless the
// stream ends or fails.
func (s *stream) next(dst []byte, size int) []byte {
	start := len(dst)
	dst, s.carried = append(dst, s.carried...), s.carried[:0]
	for s.err == nil {
		dst = s.fill(dst, max(size, len(dst)-start))
		if errors.Is(s.err, errEnd) {
			if len(dst) > start && !isLineEnd(dst[len(dst)-1]) {
				dst = append(dst, '\n')
			}
			return dst
		}
		// A final CR waits for the LF that may follow it.
		end := start + bytes.LastIndexAny(bytes.TrimSuffix(dst[start:], []byte{'\r'}), "\r\n") + 1
		if end == start && len(dst)-start > maxLine {
			s.err = errLongLine
		}
		if end > start || s.err != nil {
			s.carried = append(s.carried, dst[end:]...)
			return dst[:end]
		}
	}
	return dst[:start]
}

func (s *stream) fill(dst []byte, size int) []byte {
	end := len(dst) + size
	dst = slices.Grow(dst, size+1+padding)
	for len(dst) < end && s.err == nil {
		n, err := s.text.Read(dst[len(dst):end])
		if dst, s.err = dst[:len(dst)+n], explain(err); err == io.EOF {
			s.err = errEnd
		}
	}
	return dst
}

// failure returns what stopped the stream at the given line, if not its end.
func (s *stream) failure(line int) error {
	if s.err == nil || errors.Is(s.err, errEnd) {
		return nil
	}
	return &lineError{line, s.err}
}

// top returns the text that follows the skipped lines, as far as the sample
// reaches: all leading comments, and then the sample's rows.
func (s *stream) top(skip int) (cursor, error) {
	var (
		text                             []byte
		start, at, rows, total, hashtags int
	)
	for line := 1; !sampleIsFull(rows, total) && hashtags < maxHashtags; line++ {
		if at == len(text) {
			if text = s.next(text, min(s.blockSize, 16<<10)); at == len(text) {
				return cursor{text[start:], skip + 1}, s.failure(line)
			}
		}
		content, size := cutLine(text[at:])
		if at += size; line <= skip {
			start = at
		} else if m := markOf(content); m == unmarked && len(trim(content)) > 0 {
			rows, total = rows+1, total+size
		} else if m == hashtag && content[0] == '#' {
			hashtags++
		}
	}
	return cursor{text[start:], skip + 1}, nil
}

// A cursor is text in whole lines, and the number of the first.
type cursor struct {
	text []byte
	line int
}

func (c cursor) done() bool { return len(c.text) == 0 }

// nextLine moves past one line and returns it without its ending.
func (c *cursor) nextLine() []byte {
	content, size := cutLine(c.text)
	c.text, c.line = c.text[size:], c.line+1
	return content
}

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

// cutLine returns the first line of text, and its size with its ending.
func cutLine(text []byte) (content []byte, size int) {
	end := slices.IndexFunc(text, isLineEnd)
	if end < 0 {
		return text, len(text)
	}
	return text[:end], afterLineEnd(text, end)
}

// afterLineEnd returns the position after the CR, LF or CRLF at text[at].
func afterLineEnd(text []byte, at int) int {
	if text[at] == '\r' && at+1 < len(text) && text[at+1] == '\n' {
		return at + 2
	}
	return at + 1
}
