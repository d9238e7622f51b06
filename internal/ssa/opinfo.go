package ssa

// OpInfo holds what the verifier, the text form and the passes know of an operation.
type OpInfo struct {
	Name   string
	Form   Form
	Imm    ImmKind
	Traits Traits
	Parts  TypeSet // the types allowed in Inst.Part; empty if it is unused
}

// Traits are an operation's effects and algebraic properties.
type Traits uint16

// The traits.
const (
	Commutes   Traits = 1 << iota
	Floating          // belongs to no block
	Anchored          // has no effect, but means something only where it stands
	MayTrap           // unless it has FlagNoTrap
	Reads             // memory
	Writes            // memory
	Effect            // some other effect: it is never removed, merged or moved
	Terminator        // ends a block
	Variadic          // keeps its operands in a list
)

// Form is an operation's rule for operand and result types.
type Form uint8

// The forms. T is the instruction's type and P the pointer type.
const (
	FormSpecial     Form = iota // no operands; the immediate or the place decides T
	FormIntUnary                // T -> T
	FormIntBinary               // T, T -> T
	FormShift                   // T, any integer -> T
	FormFloatUnary              // T -> T
	FormFloatBinary             // T, T -> T
	FormConvert                 // another scalar type -> T
	FormJoin                    // i32, i32 -> f64
	FormWords                   // i32, i32 -> i32
	FormCompare                 // two of one scalar type -> i32
	FormSelect                  // any integer, T, T -> T
	FormLoad                    // P, index -> T
	FormStore                   // P, index, value ->
	FormVecUnary                // T -> T
	FormVecBinary               // T, T -> T
	FormVecTernary              // T, T, T -> T
	FormVecShift                // T, i32 -> T
	FormVecTest                 // vector -> i32
	FormVecBuild                // lane -> T
	FormVecExtract              // vector -> lane
	FormVecReplace              // T, lane -> T
	FormVecJoin                 // v128, v128 -> v256
	FormOneValue                // one operand, which the operation or its immediate constrains
	FormHostCall                // P, P, P ->
	FormList                    // operands follow a signature
	numForms
)

var formArity = [numForms]uint8{
	FormIntUnary: 1, FormIntBinary: 2, FormShift: 2, FormFloatUnary: 1, FormFloatBinary: 2,
	FormConvert: 1, FormJoin: 2, FormWords: 2, FormCompare: 2, FormSelect: 3, FormLoad: 2, FormStore: 3,
	FormVecUnary: 1, FormVecBinary: 2, FormVecTernary: 3, FormVecShift: 2, FormVecTest: 1,
	FormVecBuild: 1, FormVecExtract: 1, FormVecReplace: 2, FormVecJoin: 2, FormOneValue: 1, FormHostCall: 3,
}

// Arity returns the number of operands of a form other than FormList.
func (f Form) Arity() int { return int(formArity[f]) }

// ImmKind says what Inst.Imm holds.
type ImmKind uint8

// The kinds of immediate.
const (
	ImmNone   ImmKind = iota
	ImmConst          // a scalar's bits, or an index into Func.Vectors
	ImmIndex          // a lane, half, result or pinned register number
	ImmVar            // a Var
	ImmSlot           // a Slot
	ImmSymbol         // a Symbol
	ImmCond           // a Cond
	ImmTrap           // a TrapCode
	ImmAccess         // an offset and a Region
	ImmVector         // an index into Func.Vectors
	ImmCall           // a signature and, in a direct call, a Symbol; or an Intrinsic
	ImmCases          // a switch's table
)

// TypeSet is a set of types.
type TypeSet uint16

// Has reports whether t is in the set.
func (s TypeSet) Has(t Type) bool { return s>>t&1 != 0 }

const (
	smallInts TypeSet = 1<<I8 | 1<<I16
	subInts           = smallInts | 1<<I32
	allInts           = subInts | 1<<I64
	wideInts          = allInts &^ (1 << I8)
	floats    TypeSet = 1<<F32 | 1<<F64
	scalars           = allInts | floats
	allTypes          = scalars | 1<<V128 | 1<<V256

	calls = Reads | Writes | Effect | MayTrap
)

var opInfos = [256]OpInfo{
	OpInvalid: {Name: "invalid"},
	OpAlias:   {Name: "alias", Form: FormOneValue},
	OpParam:   {Name: "param", Traits: Anchored},
	OpResult:  {Name: "result", Form: FormOneValue, Imm: ImmIndex, Traits: Anchored},

	OpConst:      {Name: "const", Imm: ImmConst, Traits: Floating},
	OpPinned:     {Name: "pinned", Imm: ImmIndex, Traits: Floating},
	OpSlotAddr:   {Name: "slot_addr", Imm: ImmSlot, Traits: Floating},
	OpSymbolAddr: {Name: "symbol_addr", Imm: ImmSymbol, Traits: Floating},

	OpGetVar:      {Name: "get_var", Imm: ImmVar, Traits: Anchored},
	OpSetVar:      {Name: "set_var", Form: FormOneValue, Imm: ImmVar, Traits: Effect},
	OpReadPinned:  {Name: "read_pinned", Imm: ImmIndex, Traits: Anchored},
	OpWritePinned: {Name: "write_pinned", Form: FormOneValue, Imm: ImmIndex, Traits: Effect},

	OpThreadAddr: {Name: "thread_addr", Imm: ImmSymbol},

	OpAdd:      {Name: "add", Form: FormIntBinary, Traits: Commutes},
	OpSub:      {Name: "sub", Form: FormIntBinary},
	OpMul:      {Name: "mul", Form: FormIntBinary, Traits: Commutes},
	OpSMulHigh: {Name: "smul_high", Form: FormIntBinary, Traits: Commutes},
	OpUMulHigh: {Name: "umul_high", Form: FormIntBinary, Traits: Commutes},
	OpSDiv:     {Name: "sdiv", Form: FormIntBinary, Traits: MayTrap},
	OpUDiv:     {Name: "udiv", Form: FormIntBinary, Traits: MayTrap},
	OpSRem:     {Name: "srem", Form: FormIntBinary, Traits: MayTrap},
	OpURem:     {Name: "urem", Form: FormIntBinary, Traits: MayTrap},
	OpAnd:      {Name: "and", Form: FormIntBinary, Traits: Commutes},
	OpOr:       {Name: "or", Form: FormIntBinary, Traits: Commutes},
	OpXor:      {Name: "xor", Form: FormIntBinary, Traits: Commutes},
	OpShl:      {Name: "shl", Form: FormShift},
	OpLShr:     {Name: "lshr", Form: FormShift},
	OpAShr:     {Name: "ashr", Form: FormShift},
	OpRotL:     {Name: "rotl", Form: FormShift},
	OpRotR:     {Name: "rotr", Form: FormShift},
	OpClz:      {Name: "clz", Form: FormIntUnary},
	OpCtz:      {Name: "ctz", Form: FormIntUnary},
	OpPopcnt:   {Name: "popcnt", Form: FormIntUnary},
	OpByteSwap: {Name: "byte_swap", Form: FormIntUnary},
	OpSExtLow:  {Name: "sext_low", Form: FormIntUnary, Parts: subInts},
	OpZExt:     {Name: "zext", Form: FormConvert},
	OpSExt:     {Name: "sext", Form: FormConvert},
	OpTrunc:    {Name: "trunc", Form: FormConvert},
	OpCmp:      {Name: "cmp", Form: FormCompare, Imm: ImmCond},
	OpSelect:   {Name: "select", Form: FormSelect},

	OpFAdd:          {Name: "fadd", Form: FormFloatBinary, Traits: Commutes},
	OpFSub:          {Name: "fsub", Form: FormFloatBinary},
	OpFMul:          {Name: "fmul", Form: FormFloatBinary, Traits: Commutes},
	OpFDiv:          {Name: "fdiv", Form: FormFloatBinary},
	OpFMin:          {Name: "fmin", Form: FormFloatBinary, Traits: Commutes},
	OpFMax:          {Name: "fmax", Form: FormFloatBinary, Traits: Commutes},
	OpFCopySign:     {Name: "fcopysign", Form: FormFloatBinary},
	OpFNeg:          {Name: "fneg", Form: FormFloatUnary},
	OpFAbs:          {Name: "fabs", Form: FormFloatUnary},
	OpFSqrt:         {Name: "fsqrt", Form: FormFloatUnary},
	OpFCeil:         {Name: "fceil", Form: FormFloatUnary},
	OpFFloor:        {Name: "ffloor", Form: FormFloatUnary},
	OpFTrunc:        {Name: "ftrunc", Form: FormFloatUnary},
	OpFNearest:      {Name: "fnearest", Form: FormFloatUnary},
	OpFPromote:      {Name: "fpromote", Form: FormConvert},
	OpFDemote:       {Name: "fdemote", Form: FormConvert},
	OpFromSigned:    {Name: "from_signed", Form: FormConvert},
	OpFromUnsigned:  {Name: "from_unsigned", Form: FormConvert},
	OpToSigned:      {Name: "to_signed", Form: FormConvert, Traits: MayTrap},
	OpToUnsigned:    {Name: "to_unsigned", Form: FormConvert, Traits: MayTrap},
	OpToSignedSat:   {Name: "to_signed_sat", Form: FormConvert},
	OpToUnsignedSat: {Name: "to_unsigned_sat", Form: FormConvert},
	OpBitcast:       {Name: "bitcast", Form: FormConvert},

	OpFromHalves: {Name: "from_halves", Form: FormJoin},
	OpLowHalf:    {Name: "low_half", Form: FormConvert},
	OpHighHalf:   {Name: "high_half", Form: FormConvert},
	OpShlOut:     {Name: "shl_out", Form: FormWords},
	OpLShrOut:    {Name: "lshr_out", Form: FormWords},

	OpLoad:       {Name: "load", Form: FormLoad, Imm: ImmAccess, Traits: Reads | MayTrap, Parts: allTypes},
	OpLoadSigned: {Name: "load_signed", Form: FormLoad, Imm: ImmAccess, Traits: Reads | MayTrap, Parts: subInts},
	OpStore:      {Name: "store", Form: FormStore, Imm: ImmAccess, Traits: Writes | MayTrap, Parts: allTypes},

	OpSplat:             {Name: "splat", Form: FormVecBuild, Parts: scalars},
	OpFromScalar:        {Name: "from_scalar", Form: FormVecBuild, Parts: scalars &^ smallInts},
	OpExtractLane:       {Name: "extract_lane", Form: FormVecExtract, Imm: ImmIndex, Parts: scalars},
	OpExtractLaneSigned: {Name: "extract_lane_signed", Form: FormVecExtract, Imm: ImmIndex, Parts: smallInts},
	OpReplaceLane:       {Name: "replace_lane", Form: FormVecReplace, Imm: ImmIndex, Parts: scalars},
	OpShuffle:           {Name: "shuffle", Form: FormVecBinary, Imm: ImmVector},
	OpSwizzle:           {Name: "swizzle", Form: FormVecBinary},
	OpVAnd:              {Name: "vand", Form: FormVecBinary, Traits: Commutes},
	OpVOr:               {Name: "vor", Form: FormVecBinary, Traits: Commutes},
	OpVXor:              {Name: "vxor", Form: FormVecBinary, Traits: Commutes},
	OpVAndNot:           {Name: "vand_not", Form: FormVecBinary},
	OpVNot:              {Name: "vnot", Form: FormVecUnary},
	OpVBitSelect:        {Name: "vbit_select", Form: FormVecTernary},
	OpVAnyTrue:          {Name: "vany_true", Form: FormVecTest},
	OpVAllTrue:          {Name: "vall_true", Form: FormVecTest, Parts: allInts},
	OpVBitmask:          {Name: "vbitmask", Form: FormVecTest, Parts: allInts},
	OpVCmp:              {Name: "vcmp", Form: FormVecBinary, Imm: ImmCond, Parts: scalars},
	OpVAdd:              {Name: "vadd", Form: FormVecBinary, Traits: Commutes, Parts: allInts},
	OpVSub:              {Name: "vsub", Form: FormVecBinary, Parts: allInts},
	OpVMul:              {Name: "vmul", Form: FormVecBinary, Traits: Commutes, Parts: wideInts},
	OpVNeg:              {Name: "vneg", Form: FormVecUnary, Parts: allInts},
	OpVAbs:              {Name: "vabs", Form: FormVecUnary, Parts: allInts},
	OpVAddSatS:          {Name: "vadd_sat_s", Form: FormVecBinary, Traits: Commutes, Parts: smallInts},
	OpVAddSatU:          {Name: "vadd_sat_u", Form: FormVecBinary, Traits: Commutes, Parts: smallInts},
	OpVSubSatS:          {Name: "vsub_sat_s", Form: FormVecBinary, Parts: smallInts},
	OpVSubSatU:          {Name: "vsub_sat_u", Form: FormVecBinary, Parts: smallInts},
	OpVMinS:             {Name: "vmin_s", Form: FormVecBinary, Traits: Commutes, Parts: subInts},
	OpVMinU:             {Name: "vmin_u", Form: FormVecBinary, Traits: Commutes, Parts: subInts},
	OpVMaxS:             {Name: "vmax_s", Form: FormVecBinary, Traits: Commutes, Parts: subInts},
	OpVMaxU:             {Name: "vmax_u", Form: FormVecBinary, Traits: Commutes, Parts: subInts},
	OpVAvgU:             {Name: "vavg_u", Form: FormVecBinary, Traits: Commutes, Parts: smallInts},
	OpVPopcnt:           {Name: "vpopcnt", Form: FormVecUnary, Parts: 1 << I8},
	OpVQ15Mul:           {Name: "vq15_mul", Form: FormVecBinary, Traits: Commutes, Parts: 1 << I16},
	OpVShl:              {Name: "vshl", Form: FormVecShift, Parts: allInts},
	OpVLShr:             {Name: "vlshr", Form: FormVecShift, Parts: allInts},
	OpVAShr:             {Name: "vashr", Form: FormVecShift, Parts: allInts},
	OpVDot:              {Name: "vdot", Form: FormVecBinary, Traits: Commutes, Parts: 1 << I32},
	OpVAddPairsS:        {Name: "vadd_pairs_s", Form: FormVecUnary, Parts: 1<<I16 | 1<<I32},
	OpVAddPairsU:        {Name: "vadd_pairs_u", Form: FormVecUnary, Parts: 1<<I16 | 1<<I32},
	OpVExtendLowS:       {Name: "vextend_low_s", Form: FormVecUnary, Parts: wideInts},
	OpVExtendLowU:       {Name: "vextend_low_u", Form: FormVecUnary, Parts: wideInts},
	OpVExtendHighS:      {Name: "vextend_high_s", Form: FormVecUnary, Parts: wideInts},
	OpVExtendHighU:      {Name: "vextend_high_u", Form: FormVecUnary, Parts: wideInts},
	OpVNarrowS:          {Name: "vnarrow_s", Form: FormVecBinary, Parts: smallInts},
	OpVNarrowU:          {Name: "vnarrow_u", Form: FormVecBinary, Parts: smallInts},
	OpVFAdd:             {Name: "vfadd", Form: FormVecBinary, Traits: Commutes, Parts: floats},
	OpVFSub:             {Name: "vfsub", Form: FormVecBinary, Parts: floats},
	OpVFMul:             {Name: "vfmul", Form: FormVecBinary, Traits: Commutes, Parts: floats},
	OpVFDiv:             {Name: "vfdiv", Form: FormVecBinary, Parts: floats},
	OpVFMin:             {Name: "vfmin", Form: FormVecBinary, Traits: Commutes, Parts: floats},
	OpVFMax:             {Name: "vfmax", Form: FormVecBinary, Traits: Commutes, Parts: floats},
	OpVFPseudoMin:       {Name: "vfpseudo_min", Form: FormVecBinary, Parts: floats},
	OpVFPseudoMax:       {Name: "vfpseudo_max", Form: FormVecBinary, Parts: floats},
	OpVFNeg:             {Name: "vfneg", Form: FormVecUnary, Parts: floats},
	OpVFAbs:             {Name: "vfabs", Form: FormVecUnary, Parts: floats},
	OpVFSqrt:            {Name: "vfsqrt", Form: FormVecUnary, Parts: floats},
	OpVFCeil:            {Name: "vfceil", Form: FormVecUnary, Parts: floats},
	OpVFFloor:           {Name: "vffloor", Form: FormVecUnary, Parts: floats},
	OpVFTrunc:           {Name: "vftrunc", Form: FormVecUnary, Parts: floats},
	OpVFNearest:         {Name: "vfnearest", Form: FormVecUnary, Parts: floats},
	OpVFromSigned:       {Name: "vfrom_signed", Form: FormVecUnary, Parts: floats},
	OpVFromUnsigned:     {Name: "vfrom_unsigned", Form: FormVecUnary, Parts: floats},
	OpVToSignedSat:      {Name: "vto_signed_sat", Form: FormVecUnary, Parts: floats},
	OpVToUnsignedSat:    {Name: "vto_unsigned_sat", Form: FormVecUnary, Parts: floats},
	OpVPromote:          {Name: "vpromote", Form: FormVecUnary},
	OpVDemote:           {Name: "vdemote", Form: FormVecUnary},
	OpVJoin:             {Name: "vjoin", Form: FormVecJoin},
	OpVHalf:             {Name: "vhalf", Form: FormOneValue, Imm: ImmIndex},
	OpVRest:             {Name: "vrest", Traits: Effect},

	OpCall:         {Name: "call", Form: FormList, Imm: ImmCall, Traits: calls | Variadic},
	OpCallIndirect: {Name: "call_indirect", Form: FormList, Imm: ImmCall, Traits: calls | Variadic},
	OpIntrinsic:    {Name: "intrinsic", Form: FormList, Imm: ImmCall, Traits: calls | Variadic, Parts: allInts | 1<<Void},
	OpCallHost:     {Name: "call_host", Form: FormHostCall, Traits: calls},
	OpPoll:         {Name: "poll", Traits: Effect | MayTrap},
	OpTrapIf:       {Name: "trap_if", Form: FormOneValue, Imm: ImmTrap, Traits: MayTrap},

	OpJump:   {Name: "jump", Traits: Terminator},
	OpBranch: {Name: "branch", Form: FormOneValue, Traits: Terminator},
	OpSwitch: {Name: "switch", Form: FormOneValue, Imm: ImmCases, Traits: Terminator},
	OpReturn: {Name: "return", Form: FormList, Traits: Terminator | Variadic},
	OpTrap:   {Name: "trap", Imm: ImmTrap, Traits: Terminator},
}
