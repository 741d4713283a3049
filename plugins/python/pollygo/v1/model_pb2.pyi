from pollygo.v1 import remark_pb2 as _remark_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

ARRAY_KIND_ARRAY: ArrayKind
ARRAY_KIND_EXIT_PHI: ArrayKind
ARRAY_KIND_PHI: ArrayKind
ARRAY_KIND_UNSPECIFIED: ArrayKind
ARRAY_KIND_VALUE: ArrayKind
DESCRIPTOR: _descriptor.FileDescriptor

class Access(_message.Message):
    __slots__ = ["exact", "incoming", "instruction", "kind", "latest", "mode", "original"]
    class Mode(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    EXACT_FIELD_NUMBER: _ClassVar[int]
    INCOMING_FIELD_NUMBER: _ClassVar[int]
    INSTRUCTION_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    LATEST_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    MODE_MAY_WRITE: Access.Mode
    MODE_MUST_WRITE: Access.Mode
    MODE_READ: Access.Mode
    MODE_UNSPECIFIED: Access.Mode
    ORIGINAL_FIELD_NUMBER: _ClassVar[int]
    exact: bool
    incoming: _containers.RepeatedScalarFieldContainer[str]
    instruction: int
    kind: ArrayKind
    latest: str
    mode: Access.Mode
    original: str
    def __init__(self, mode: _Optional[_Union[Access.Mode, str]] = ..., kind: _Optional[_Union[ArrayKind, str]] = ..., instruction: _Optional[int] = ..., exact: bool = ..., original: _Optional[str] = ..., latest: _Optional[str] = ..., incoming: _Optional[_Iterable[str]] = ...) -> None: ...

class AccessRef(_message.Message):
    __slots__ = ["access", "statement"]
    ACCESS_FIELD_NUMBER: _ClassVar[int]
    STATEMENT_FIELD_NUMBER: _ClassVar[int]
    access: int
    statement: str
    def __init__(self, statement: _Optional[str] = ..., access: _Optional[int] = ...) -> None: ...

class Array(_message.Message):
    __slots__ = ["base", "element_bytes", "element_type", "kind", "label", "live_out", "name", "offset", "private_depth", "rows", "sizes", "storage", "strides", "value"]
    class Storage(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    BASE_FIELD_NUMBER: _ClassVar[int]
    ELEMENT_BYTES_FIELD_NUMBER: _ClassVar[int]
    ELEMENT_TYPE_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    LIVE_OUT_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    PRIVATE_DEPTH_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    SIZES_FIELD_NUMBER: _ClassVar[int]
    STORAGE_FIELD_NUMBER: _ClassVar[int]
    STORAGE_HEAP: Array.Storage
    STORAGE_ORIGINAL: Array.Storage
    STORAGE_REGISTER: Array.Storage
    STORAGE_STACK: Array.Storage
    STORAGE_UNSPECIFIED: Array.Storage
    STRIDES_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    base: Value
    element_bytes: int
    element_type: str
    kind: ArrayKind
    label: str
    live_out: bool
    name: str
    offset: Expr
    private_depth: int
    rows: Expr
    sizes: _containers.RepeatedCompositeFieldContainer[Expr]
    storage: Array.Storage
    strides: _containers.RepeatedCompositeFieldContainer[Expr]
    value: Value
    def __init__(self, name: _Optional[str] = ..., label: _Optional[str] = ..., kind: _Optional[_Union[ArrayKind, str]] = ..., storage: _Optional[_Union[Array.Storage, str]] = ..., element_type: _Optional[str] = ..., element_bytes: _Optional[int] = ..., base: _Optional[_Union[Value, _Mapping]] = ..., offset: _Optional[_Union[Expr, _Mapping]] = ..., strides: _Optional[_Iterable[_Union[Expr, _Mapping]]] = ..., sizes: _Optional[_Iterable[_Union[Expr, _Mapping]]] = ..., private_depth: _Optional[int] = ..., value: _Optional[_Union[Value, _Mapping]] = ..., live_out: bool = ..., rows: _Optional[_Union[Expr, _Mapping]] = ...) -> None: ...

class Assumptions(_message.Message):
    __slots__ = ["assumed", "checks", "known", "trial", "worthwhile"]
    ASSUMED_FIELD_NUMBER: _ClassVar[int]
    CHECKS_FIELD_NUMBER: _ClassVar[int]
    KNOWN_FIELD_NUMBER: _ClassVar[int]
    TRIAL_FIELD_NUMBER: _ClassVar[int]
    WORTHWHILE_FIELD_NUMBER: _ClassVar[int]
    assumed: str
    checks: _containers.RepeatedCompositeFieldContainer[Check]
    known: str
    trial: Trial
    worthwhile: Expr
    def __init__(self, known: _Optional[str] = ..., assumed: _Optional[str] = ..., checks: _Optional[_Iterable[_Union[Check, _Mapping]]] = ..., worthwhile: _Optional[_Union[Expr, _Mapping]] = ..., trial: _Optional[_Union[Trial, _Mapping]] = ...) -> None: ...

class Check(_message.Message):
    __slots__ = ["condition", "kind", "text"]
    class Kind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    CONDITION_FIELD_NUMBER: _ClassVar[int]
    KIND_ALIAS: Check.Kind
    KIND_BOUNDS: Check.Kind
    KIND_ERROR_BLOCK: Check.Kind
    KIND_FIELD_NUMBER: _ClassVar[int]
    KIND_UNSPECIFIED: Check.Kind
    KIND_WRAP: Check.Kind
    TEXT_FIELD_NUMBER: _ClassVar[int]
    condition: Expr
    kind: Check.Kind
    text: str
    def __init__(self, kind: _Optional[_Union[Check.Kind, str]] = ..., text: _Optional[str] = ..., condition: _Optional[_Union[Expr, _Mapping]] = ...) -> None: ...

class Delinearized(_message.Message):
    __slots__ = ["instruction", "strides", "subscripts"]
    INSTRUCTION_FIELD_NUMBER: _ClassVar[int]
    STRIDES_FIELD_NUMBER: _ClassVar[int]
    SUBSCRIPTS_FIELD_NUMBER: _ClassVar[int]
    instruction: int
    strides: _containers.RepeatedScalarFieldContainer[str]
    subscripts: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, instruction: _Optional[int] = ..., subscripts: _Optional[_Iterable[str]] = ..., strides: _Optional[_Iterable[str]] = ...) -> None: ...

class Detection(_message.Message):
    __slots__ = ["boxed", "delinearized", "non_affine", "region", "rejections", "required_loads"]
    BOXED_FIELD_NUMBER: _ClassVar[int]
    DELINEARIZED_FIELD_NUMBER: _ClassVar[int]
    NON_AFFINE_FIELD_NUMBER: _ClassVar[int]
    REGION_FIELD_NUMBER: _ClassVar[int]
    REJECTIONS_FIELD_NUMBER: _ClassVar[int]
    REQUIRED_LOADS_FIELD_NUMBER: _ClassVar[int]
    boxed: _containers.RepeatedCompositeFieldContainer[SourceLoop]
    delinearized: _containers.RepeatedCompositeFieldContainer[Delinearized]
    non_affine: _containers.RepeatedCompositeFieldContainer[Region]
    region: Region
    rejections: _containers.RepeatedCompositeFieldContainer[_remark_pb2.Remark]
    required_loads: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, region: _Optional[_Union[Region, _Mapping]] = ..., non_affine: _Optional[_Iterable[_Union[Region, _Mapping]]] = ..., boxed: _Optional[_Iterable[_Union[SourceLoop, _Mapping]]] = ..., required_loads: _Optional[_Iterable[int]] = ..., delinearized: _Optional[_Iterable[_Union[Delinearized, _Mapping]]] = ..., rejections: _Optional[_Iterable[_Union[_remark_pb2.Remark, _Mapping]]] = ...) -> None: ...

class Expr(_message.Message):
    __slots__ = ["args", "constant", "op", "text", "value"]
    class Op(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    ARGS_FIELD_NUMBER: _ClassVar[int]
    CONSTANT_FIELD_NUMBER: _ClassVar[int]
    OP_ADD: Expr.Op
    OP_ADDRESS: Expr.Op
    OP_AFFINE: Expr.Op
    OP_AND: Expr.Op
    OP_APART: Expr.Op
    OP_BYTES: Expr.Op
    OP_CONSTANT: Expr.Op
    OP_FIELD_NUMBER: _ClassVar[int]
    OP_GREATEST: Expr.Op
    OP_HOLDS: Expr.Op
    OP_LE: Expr.Op
    OP_LEAST: Expr.Op
    OP_MAX: Expr.Op
    OP_MIN: Expr.Op
    OP_MUL: Expr.Op
    OP_OR: Expr.Op
    OP_PARAMETER: Expr.Op
    OP_QUOTIENT: Expr.Op
    OP_ROWS: Expr.Op
    OP_UNSPECIFIED: Expr.Op
    TEXT_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    args: _containers.RepeatedCompositeFieldContainer[Expr]
    constant: int
    op: Expr.Op
    text: str
    value: Value
    def __init__(self, op: _Optional[_Union[Expr.Op, str]] = ..., constant: _Optional[int] = ..., text: _Optional[str] = ..., value: _Optional[_Union[Value, _Mapping]] = ..., args: _Optional[_Iterable[_Union[Expr, _Mapping]]] = ...) -> None: ...

class Input(_message.Message):
    __slots__ = ["index", "value"]
    INDEX_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    index: Expr
    value: Value
    def __init__(self, value: _Optional[_Union[Value, _Mapping]] = ..., index: _Optional[_Union[Expr, _Mapping]] = ...) -> None: ...

class Invariant(_message.Message):
    __slots__ = ["instruction", "provided", "result", "same", "when"]
    INSTRUCTION_FIELD_NUMBER: _ClassVar[int]
    PROVIDED_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    SAME_FIELD_NUMBER: _ClassVar[int]
    WHEN_FIELD_NUMBER: _ClassVar[int]
    instruction: int
    provided: Expr
    result: Expr
    same: _containers.RepeatedScalarFieldContainer[int]
    when: str
    def __init__(self, instruction: _Optional[int] = ..., same: _Optional[_Iterable[int]] = ..., provided: _Optional[_Union[Expr, _Mapping]] = ..., when: _Optional[str] = ..., result: _Optional[_Union[Expr, _Mapping]] = ...) -> None: ...

class Leaf(_message.Message):
    __slots__ = ["statement", "time"]
    STATEMENT_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    statement: str
    time: str
    def __init__(self, statement: _Optional[str] = ..., time: _Optional[str] = ...) -> None: ...

class Loop(_message.Message):
    __slots__ = ["held", "jam", "ordered", "pack", "parallel", "threads", "unroll", "vector"]
    HELD_FIELD_NUMBER: _ClassVar[int]
    JAM_FIELD_NUMBER: _ClassVar[int]
    ORDERED_FIELD_NUMBER: _ClassVar[int]
    PACK_FIELD_NUMBER: _ClassVar[int]
    PARALLEL_FIELD_NUMBER: _ClassVar[int]
    THREADS_FIELD_NUMBER: _ClassVar[int]
    UNROLL_FIELD_NUMBER: _ClassVar[int]
    VECTOR_FIELD_NUMBER: _ClassVar[int]
    held: _containers.RepeatedCompositeFieldContainer[AccessRef]
    jam: int
    ordered: bool
    pack: _containers.RepeatedCompositeFieldContainer[AccessRef]
    parallel: bool
    threads: bool
    unroll: int
    vector: int
    def __init__(self, parallel: bool = ..., threads: bool = ..., vector: _Optional[int] = ..., jam: _Optional[int] = ..., unroll: _Optional[int] = ..., pack: _Optional[_Iterable[_Union[AccessRef, _Mapping]]] = ..., held: _Optional[_Iterable[_Union[AccessRef, _Mapping]]] = ..., ordered: bool = ...) -> None: ...

class Node(_message.Message):
    __slots__ = ["children", "leaf", "loop"]
    CHILDREN_FIELD_NUMBER: _ClassVar[int]
    LEAF_FIELD_NUMBER: _ClassVar[int]
    LOOP_FIELD_NUMBER: _ClassVar[int]
    children: _containers.RepeatedCompositeFieldContainer[Node]
    leaf: Leaf
    loop: Loop
    def __init__(self, loop: _Optional[_Union[Loop, _Mapping]] = ..., leaf: _Optional[_Union[Leaf, _Mapping]] = ..., children: _Optional[_Iterable[_Union[Node, _Mapping]]] = ...) -> None: ...

class Parameter(_message.Message):
    __slots__ = ["is_unsigned", "label", "name", "value", "versions"]
    IS_UNSIGNED_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    VERSIONS_FIELD_NUMBER: _ClassVar[int]
    is_unsigned: bool
    label: str
    name: str
    value: Value
    versions: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, name: _Optional[str] = ..., label: _Optional[str] = ..., value: _Optional[_Union[Value, _Mapping]] = ..., is_unsigned: bool = ..., versions: _Optional[_Iterable[int]] = ...) -> None: ...

class Region(_message.Message):
    __slots__ = ["blocks", "entry", "exit"]
    BLOCKS_FIELD_NUMBER: _ClassVar[int]
    ENTRY_FIELD_NUMBER: _ClassVar[int]
    EXIT_FIELD_NUMBER: _ClassVar[int]
    blocks: _containers.RepeatedScalarFieldContainer[str]
    entry: str
    exit: str
    def __init__(self, entry: _Optional[str] = ..., exit: _Optional[str] = ..., blocks: _Optional[_Iterable[str]] = ...) -> None: ...

class Scop(_message.Message):
    __slots__ = ["arrays", "assumptions", "changed", "counts", "depth", "detection", "invariants", "location", "max_bytes", "parameters", "schedule", "small", "statements"]
    class CountsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    ARRAYS_FIELD_NUMBER: _ClassVar[int]
    ASSUMPTIONS_FIELD_NUMBER: _ClassVar[int]
    CHANGED_FIELD_NUMBER: _ClassVar[int]
    COUNTS_FIELD_NUMBER: _ClassVar[int]
    DEPTH_FIELD_NUMBER: _ClassVar[int]
    DETECTION_FIELD_NUMBER: _ClassVar[int]
    INVARIANTS_FIELD_NUMBER: _ClassVar[int]
    LOCATION_FIELD_NUMBER: _ClassVar[int]
    MAX_BYTES_FIELD_NUMBER: _ClassVar[int]
    PARAMETERS_FIELD_NUMBER: _ClassVar[int]
    SCHEDULE_FIELD_NUMBER: _ClassVar[int]
    SMALL_FIELD_NUMBER: _ClassVar[int]
    STATEMENTS_FIELD_NUMBER: _ClassVar[int]
    arrays: _containers.RepeatedCompositeFieldContainer[Array]
    assumptions: Assumptions
    changed: bool
    counts: _containers.ScalarMap[str, int]
    depth: int
    detection: Detection
    invariants: _containers.RepeatedCompositeFieldContainer[Invariant]
    location: _remark_pb2.Location
    max_bytes: int
    parameters: _containers.RepeatedCompositeFieldContainer[Parameter]
    schedule: Node
    small: Scop
    statements: _containers.RepeatedCompositeFieldContainer[Statement]
    def __init__(self, detection: _Optional[_Union[Detection, _Mapping]] = ..., location: _Optional[_Union[_remark_pb2.Location, _Mapping]] = ..., depth: _Optional[int] = ..., invariants: _Optional[_Iterable[_Union[Invariant, _Mapping]]] = ..., parameters: _Optional[_Iterable[_Union[Parameter, _Mapping]]] = ..., arrays: _Optional[_Iterable[_Union[Array, _Mapping]]] = ..., statements: _Optional[_Iterable[_Union[Statement, _Mapping]]] = ..., schedule: _Optional[_Union[Node, _Mapping]] = ..., assumptions: _Optional[_Union[Assumptions, _Mapping]] = ..., max_bytes: _Optional[int] = ..., changed: bool = ..., counts: _Optional[_Mapping[str, int]] = ..., small: _Optional[_Union[Scop, _Mapping]] = ...) -> None: ...

class ScopFile(_message.Message):
    __slots__ = ["function", "origin", "scop", "version"]
    FUNCTION_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    SCOP_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    function: str
    origin: str
    scop: Scop
    version: int
    def __init__(self, version: _Optional[int] = ..., function: _Optional[str] = ..., scop: _Optional[_Union[Scop, _Mapping]] = ..., origin: _Optional[str] = ...) -> None: ...

class SourceLoop(_message.Message):
    __slots__ = ["depth", "header", "hindered", "location", "no_distribute", "no_jam", "no_unroll", "no_vectorize"]
    DEPTH_FIELD_NUMBER: _ClassVar[int]
    HEADER_FIELD_NUMBER: _ClassVar[int]
    HINDERED_FIELD_NUMBER: _ClassVar[int]
    LOCATION_FIELD_NUMBER: _ClassVar[int]
    NO_DISTRIBUTE_FIELD_NUMBER: _ClassVar[int]
    NO_JAM_FIELD_NUMBER: _ClassVar[int]
    NO_UNROLL_FIELD_NUMBER: _ClassVar[int]
    NO_VECTORIZE_FIELD_NUMBER: _ClassVar[int]
    depth: int
    header: str
    hindered: bool
    location: _remark_pb2.Location
    no_distribute: bool
    no_jam: bool
    no_unroll: bool
    no_vectorize: bool
    def __init__(self, header: _Optional[str] = ..., depth: _Optional[int] = ..., location: _Optional[_Union[_remark_pb2.Location, _Mapping]] = ..., no_vectorize: bool = ..., no_unroll: bool = ..., no_jam: bool = ..., no_distribute: bool = ..., hindered: bool = ...) -> None: ...

class Statement(_message.Message):
    __slots__ = ["accesses", "body", "domain", "inputs", "kind", "label", "lines", "location", "loops", "name", "surrounding_loop"]
    class Kind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    ACCESSES_FIELD_NUMBER: _ClassVar[int]
    BODY_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_FIELD_NUMBER: _ClassVar[int]
    INPUTS_FIELD_NUMBER: _ClassVar[int]
    KIND_BLOCK: Statement.Kind
    KIND_COPY: Statement.Kind
    KIND_FIELD_NUMBER: _ClassVar[int]
    KIND_REGION: Statement.Kind
    KIND_UNSPECIFIED: Statement.Kind
    LABEL_FIELD_NUMBER: _ClassVar[int]
    LINES_FIELD_NUMBER: _ClassVar[int]
    LOCATION_FIELD_NUMBER: _ClassVar[int]
    LOOPS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    SURROUNDING_LOOP_FIELD_NUMBER: _ClassVar[int]
    accesses: _containers.RepeatedCompositeFieldContainer[Access]
    body: str
    domain: str
    inputs: _containers.RepeatedCompositeFieldContainer[Input]
    kind: Statement.Kind
    label: str
    lines: _containers.RepeatedScalarFieldContainer[int]
    location: _remark_pb2.Location
    loops: _containers.RepeatedCompositeFieldContainer[SourceLoop]
    name: str
    surrounding_loop: SourceLoop
    def __init__(self, name: _Optional[str] = ..., label: _Optional[str] = ..., kind: _Optional[_Union[Statement.Kind, str]] = ..., location: _Optional[_Union[_remark_pb2.Location, _Mapping]] = ..., domain: _Optional[str] = ..., loops: _Optional[_Iterable[_Union[SourceLoop, _Mapping]]] = ..., surrounding_loop: _Optional[_Union[SourceLoop, _Mapping]] = ..., body: _Optional[str] = ..., inputs: _Optional[_Iterable[_Union[Input, _Mapping]]] = ..., accesses: _Optional[_Iterable[_Union[Access, _Mapping]]] = ..., lines: _Optional[_Iterable[int]] = ...) -> None: ...

class Trial(_message.Message):
    __slots__ = ["extents", "gain"]
    EXTENTS_FIELD_NUMBER: _ClassVar[int]
    GAIN_FIELD_NUMBER: _ClassVar[int]
    extents: _containers.RepeatedCompositeFieldContainer[Expr]
    gain: float
    def __init__(self, extents: _Optional[_Iterable[_Union[Expr, _Mapping]]] = ..., gain: _Optional[float] = ...) -> None: ...

class Value(_message.Message):
    __slots__ = ["ref", "type"]
    REF_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    ref: str
    type: str
    def __init__(self, type: _Optional[str] = ..., ref: _Optional[str] = ...) -> None: ...

class ArrayKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
