package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strconv"
)

var (
	arithmetic  = map[token.Token]op{token.ADD: opAdd, token.SUB: opSub, token.MUL: opMul}
	comparisons = map[token.Token]op{token.EQL: opEq, token.NEQ: opNe, token.LSS: opLt, token.LEQ: opLe, token.GTR: opGt, token.GEQ: opGe}
	connectives = map[token.Token]op{token.LAND: opAnd, token.LOR: opOr}
	reductions  = map[string]op{"sum": opAdd, "min": opMin, "max": opMax}
)

// schema names the columns of a table.
type schema []string

// parse reads a filter such as "a < 3 && b != a", and aggregates such as "sum(a*b)" and "count()".
func (s schema) parse(where string, aggregates ...string) (*query, error) {
	node, err := parser.ParseExpr(where)
	if err != nil {
		return nil, err
	}
	q := &query{aggregates: make([]aggregate, len(aggregates))}
	if q.where, err = s.condition(node); err != nil {
		return nil, err
	}
	for i, text := range aggregates {
		if node, err = parser.ParseExpr(text); err != nil {
			return nil, err
		}
		if q.aggregates[i], err = s.aggregate(node); err != nil {
			return nil, err
		}
	}
	return q, nil
}

func (s schema) aggregate(node ast.Expr) (aggregate, error) {
	if call, ok := node.(*ast.CallExpr); ok {
		name := types.ExprString(call.Fun)
		if name == "count" && len(call.Args) == 0 {
			return aggregate{opAdd, &expr{op: opConstant, value: 1}}, nil
		}
		if op, ok := reductions[name]; ok && len(call.Args) == 1 {
			of, err := s.number(call.Args[0])
			return aggregate{op, of}, err
		}
	}
	return aggregate{}, fmt.Errorf("%s is not an aggregate", types.ExprString(node))
}

func (s schema) condition(node ast.Expr) (*expr, error) {
	if pair, ok := ast.Unparen(node).(*ast.BinaryExpr); ok {
		if op, ok := connectives[pair.Op]; ok {
			return binary(op, pair, s.condition)
		}
		if op, ok := comparisons[pair.Op]; ok {
			return binary(op, pair, s.number)
		}
	}
	return nil, fmt.Errorf("%s is not a condition", types.ExprString(node))
}

func (s schema) number(node ast.Expr) (*expr, error) {
	switch node := ast.Unparen(node).(type) {
	case *ast.Ident:
		if i := slices.Index(s, node.Name); i >= 0 {
			return &expr{op: opColumn, value: int64(i)}, nil
		}
	case *ast.BinaryExpr:
		if op, ok := arithmetic[node.Op]; ok {
			return binary(op, node, s.number)
		}
	default:
		if value, err := strconv.ParseInt(types.ExprString(node), 0, 64); err == nil {
			return &expr{op: opConstant, value: value}, nil
		}
	}
	return nil, fmt.Errorf("%s is not a column, an integer, or arithmetic on them", types.ExprString(node))
}

func binary(op op, node *ast.BinaryExpr, operand func(ast.Expr) (*expr, error)) (*expr, error) {
	left, err := operand(node.X)
	if err != nil {
		return nil, err
	}
	right, err := operand(node.Y)
	return &expr{op: op, left: left, right: right}, err
}
