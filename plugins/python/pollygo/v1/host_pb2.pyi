from pollygo.v1 import model_pb2 as _model_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class CheckRequest(_message.Message):
    __slots__ = ["run_id", "scop"]
    RUN_ID_FIELD_NUMBER: _ClassVar[int]
    SCOP_FIELD_NUMBER: _ClassVar[int]
    run_id: int
    scop: _model_pb2.Scop
    def __init__(self, run_id: _Optional[int] = ..., scop: _Optional[_Union[_model_pb2.Scop, _Mapping]] = ...) -> None: ...

class CheckResponse(_message.Message):
    __slots__ = ["legal", "reason"]
    LEGAL_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    legal: bool
    reason: str
    def __init__(self, legal: bool = ..., reason: _Optional[str] = ...) -> None: ...

class CountRequest(_message.Message):
    __slots__ = ["parameters", "run_id", "scop"]
    class ParametersEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    PARAMETERS_FIELD_NUMBER: _ClassVar[int]
    RUN_ID_FIELD_NUMBER: _ClassVar[int]
    SCOP_FIELD_NUMBER: _ClassVar[int]
    parameters: _containers.ScalarMap[str, int]
    run_id: int
    scop: _model_pb2.Scop
    def __init__(self, run_id: _Optional[int] = ..., scop: _Optional[_Union[_model_pb2.Scop, _Mapping]] = ..., parameters: _Optional[_Mapping[str, int]] = ...) -> None: ...

class CountResponse(_message.Message):
    __slots__ = ["counts"]
    COUNTS_FIELD_NUMBER: _ClassVar[int]
    counts: _containers.RepeatedCompositeFieldContainer[InstanceCount]
    def __init__(self, counts: _Optional[_Iterable[_Union[InstanceCount, _Mapping]]] = ...) -> None: ...

class Dependence(_message.Message):
    __slots__ = ["array", "distances", "kind", "pairs", "sink", "source"]
    class Kind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    ARRAY_FIELD_NUMBER: _ClassVar[int]
    DISTANCES_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    KIND_READ_AFTER_WRITE: Dependence.Kind
    KIND_UNSPECIFIED: Dependence.Kind
    KIND_WRITE_AFTER_READ: Dependence.Kind
    KIND_WRITE_AFTER_WRITE: Dependence.Kind
    PAIRS_FIELD_NUMBER: _ClassVar[int]
    SINK_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    array: str
    distances: _containers.RepeatedCompositeFieldContainer[Distance]
    kind: Dependence.Kind
    pairs: str
    sink: _model_pb2.AccessRef
    source: _model_pb2.AccessRef
    def __init__(self, kind: _Optional[_Union[Dependence.Kind, str]] = ..., source: _Optional[_Union[_model_pb2.AccessRef, _Mapping]] = ..., sink: _Optional[_Union[_model_pb2.AccessRef, _Mapping]] = ..., array: _Optional[str] = ..., pairs: _Optional[str] = ..., distances: _Optional[_Iterable[_Union[Distance, _Mapping]]] = ...) -> None: ...

class DependencesRequest(_message.Message):
    __slots__ = ["run_id", "scop"]
    RUN_ID_FIELD_NUMBER: _ClassVar[int]
    SCOP_FIELD_NUMBER: _ClassVar[int]
    run_id: int
    scop: _model_pb2.Scop
    def __init__(self, run_id: _Optional[int] = ..., scop: _Optional[_Union[_model_pb2.Scop, _Mapping]] = ...) -> None: ...

class DependencesResponse(_message.Message):
    __slots__ = ["dependences"]
    DEPENDENCES_FIELD_NUMBER: _ClassVar[int]
    dependences: _containers.RepeatedCompositeFieldContainer[Dependence]
    def __init__(self, dependences: _Optional[_Iterable[_Union[Dependence, _Mapping]]] = ...) -> None: ...

class Distance(_message.Message):
    __slots__ = ["max", "min"]
    MAX_FIELD_NUMBER: _ClassVar[int]
    MIN_FIELD_NUMBER: _ClassVar[int]
    max: int
    min: int
    def __init__(self, min: _Optional[int] = ..., max: _Optional[int] = ...) -> None: ...

class Distribute(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class Edit(_message.Message):
    __slots__ = ["depth", "distribute", "fuse", "interchange", "mark", "shift", "sink", "skew", "statement", "tile", "unroll"]
    DEPTH_FIELD_NUMBER: _ClassVar[int]
    DISTRIBUTE_FIELD_NUMBER: _ClassVar[int]
    FUSE_FIELD_NUMBER: _ClassVar[int]
    INTERCHANGE_FIELD_NUMBER: _ClassVar[int]
    MARK_FIELD_NUMBER: _ClassVar[int]
    SHIFT_FIELD_NUMBER: _ClassVar[int]
    SINK_FIELD_NUMBER: _ClassVar[int]
    SKEW_FIELD_NUMBER: _ClassVar[int]
    STATEMENT_FIELD_NUMBER: _ClassVar[int]
    TILE_FIELD_NUMBER: _ClassVar[int]
    UNROLL_FIELD_NUMBER: _ClassVar[int]
    depth: int
    distribute: Distribute
    fuse: Fuse
    interchange: Interchange
    mark: _model_pb2.Loop
    shift: Shift
    sink: Sink
    skew: Skew
    statement: str
    tile: Tile
    unroll: Unroll
    def __init__(self, statement: _Optional[str] = ..., depth: _Optional[int] = ..., tile: _Optional[_Union[Tile, _Mapping]] = ..., interchange: _Optional[_Union[Interchange, _Mapping]] = ..., fuse: _Optional[_Union[Fuse, _Mapping]] = ..., distribute: _Optional[_Union[Distribute, _Mapping]] = ..., unroll: _Optional[_Union[Unroll, _Mapping]] = ..., mark: _Optional[_Union[_model_pb2.Loop, _Mapping]] = ..., skew: _Optional[_Union[Skew, _Mapping]] = ..., shift: _Optional[_Union[Shift, _Mapping]] = ..., sink: _Optional[_Union[Sink, _Mapping]] = ...) -> None: ...

class EditRequest(_message.Message):
    __slots__ = ["edits", "run_id", "scop"]
    EDITS_FIELD_NUMBER: _ClassVar[int]
    RUN_ID_FIELD_NUMBER: _ClassVar[int]
    SCOP_FIELD_NUMBER: _ClassVar[int]
    edits: _containers.RepeatedCompositeFieldContainer[Edit]
    run_id: int
    scop: _model_pb2.Scop
    def __init__(self, run_id: _Optional[int] = ..., scop: _Optional[_Union[_model_pb2.Scop, _Mapping]] = ..., edits: _Optional[_Iterable[_Union[Edit, _Mapping]]] = ...) -> None: ...

class EditResponse(_message.Message):
    __slots__ = ["schedule"]
    SCHEDULE_FIELD_NUMBER: _ClassVar[int]
    schedule: _model_pb2.Node
    def __init__(self, schedule: _Optional[_Union[_model_pb2.Node, _Mapping]] = ...) -> None: ...

class FollowRequest(_message.Message):
    __slots__ = ["plan", "run_id", "scop"]
    PLAN_FIELD_NUMBER: _ClassVar[int]
    RUN_ID_FIELD_NUMBER: _ClassVar[int]
    SCOP_FIELD_NUMBER: _ClassVar[int]
    plan: str
    run_id: int
    scop: _model_pb2.Scop
    def __init__(self, run_id: _Optional[int] = ..., scop: _Optional[_Union[_model_pb2.Scop, _Mapping]] = ..., plan: _Optional[str] = ...) -> None: ...

class FollowResponse(_message.Message):
    __slots__ = ["plan", "scop"]
    PLAN_FIELD_NUMBER: _ClassVar[int]
    SCOP_FIELD_NUMBER: _ClassVar[int]
    plan: Plan
    scop: _model_pb2.Scop
    def __init__(self, plan: _Optional[_Union[Plan, _Mapping]] = ..., scop: _Optional[_Union[_model_pb2.Scop, _Mapping]] = ...) -> None: ...

class Fuse(_message.Message):
    __slots__ = ["shift"]
    SHIFT_FIELD_NUMBER: _ClassVar[int]
    shift: int
    def __init__(self, shift: _Optional[int] = ...) -> None: ...

class InstanceCount(_message.Message):
    __slots__ = ["exact", "instances"]
    EXACT_FIELD_NUMBER: _ClassVar[int]
    INSTANCES_FIELD_NUMBER: _ClassVar[int]
    exact: bool
    instances: float
    def __init__(self, instances: _Optional[float] = ..., exact: bool = ...) -> None: ...

class Interchange(_message.Message):
    __slots__ = ["order"]
    ORDER_FIELD_NUMBER: _ClassVar[int]
    order: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, order: _Optional[_Iterable[int]] = ...) -> None: ...

class Plan(_message.Message):
    __slots__ = ["cycles", "gain", "text"]
    CYCLES_FIELD_NUMBER: _ClassVar[int]
    GAIN_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    cycles: float
    gain: float
    text: str
    def __init__(self, text: _Optional[str] = ..., cycles: _Optional[float] = ..., gain: _Optional[float] = ...) -> None: ...

class PlansRequest(_message.Message):
    __slots__ = ["count", "run_id", "scop"]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    RUN_ID_FIELD_NUMBER: _ClassVar[int]
    SCOP_FIELD_NUMBER: _ClassVar[int]
    count: int
    run_id: int
    scop: _model_pb2.Scop
    def __init__(self, run_id: _Optional[int] = ..., scop: _Optional[_Union[_model_pb2.Scop, _Mapping]] = ..., count: _Optional[int] = ...) -> None: ...

class PlansResponse(_message.Message):
    __slots__ = ["plans"]
    PLANS_FIELD_NUMBER: _ClassVar[int]
    plans: _containers.RepeatedCompositeFieldContainer[Plan]
    def __init__(self, plans: _Optional[_Iterable[_Union[Plan, _Mapping]]] = ...) -> None: ...

class Shift(_message.Message):
    __slots__ = ["iterations"]
    ITERATIONS_FIELD_NUMBER: _ClassVar[int]
    iterations: int
    def __init__(self, iterations: _Optional[int] = ...) -> None: ...

class Sink(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class Skew(_message.Message):
    __slots__ = ["factor", "levels"]
    FACTOR_FIELD_NUMBER: _ClassVar[int]
    LEVELS_FIELD_NUMBER: _ClassVar[int]
    factor: int
    levels: int
    def __init__(self, levels: _Optional[int] = ..., factor: _Optional[int] = ...) -> None: ...

class Tile(_message.Message):
    __slots__ = ["sizes"]
    SIZES_FIELD_NUMBER: _ClassVar[int]
    sizes: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, sizes: _Optional[_Iterable[int]] = ...) -> None: ...

class Unroll(_message.Message):
    __slots__ = ["factor", "jam"]
    FACTOR_FIELD_NUMBER: _ClassVar[int]
    JAM_FIELD_NUMBER: _ClassVar[int]
    factor: int
    jam: bool
    def __init__(self, factor: _Optional[int] = ..., jam: bool = ...) -> None: ...
