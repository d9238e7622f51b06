package preprocess

import "github.com/honejit/hone/internal/front/c/token"

// A cursor reads a list of tokens, and then EOF.
type cursor struct {
	tokens []token.Token
	end    token.Pos // the position of that EOF
}

func (c *cursor) peek() token.Token {
	if len(c.tokens) == 0 {
		return token.Token{Pos: c.end}
	}
	return c.tokens[0]
}

func (c *cursor) next() token.Token {
	t := c.peek()
	if len(c.tokens) > 0 {
		c.tokens = c.tokens[1:]
	}
	return t
}

// accept passes the next token if it is of that kind.
func (c *cursor) accept(kind token.Kind) bool {
	ok := c.peek().Kind == kind
	if ok {
		c.next()
	}
	return ok
}

// parenthesized passes a pair of parentheses, and returns what they enclose.
func (c *cursor) parenthesized() ([]token.Token, bool) {
	if c.peek().Kind != token.LParen {
		return nil, false
	}
	depth := 0
	for i, t := range c.tokens {
		if depth += nesting(t); depth == 0 {
			inside := c.tokens[1:i]
			c.tokens = c.tokens[i+1:]
			return inside, true
		}
	}
	return nil, false
}

// nesting returns how t changes the depth of parentheses.
func nesting(t token.Token) int {
	switch t.Kind {
	case token.LParen:
		return 1
	case token.RParen:
		return -1
	}
	return 0
}
