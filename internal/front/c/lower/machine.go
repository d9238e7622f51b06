package lower

import "github.com/honejit/hone/internal/front/c/ast"

func (l *lowerer) machineOperation(e *ast.Expr) value {
	l.fail("'%s' is not supported", ast.Intrinsics[e.Int].Name)
	return value{}
}
