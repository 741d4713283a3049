from pollygo.v1 import model_pb2 as _model_pb2
from pollygo.v1 import remark_pb2 as _remark_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Failure(_message.Message):
    __slots__ = ["function", "location", "message", "pass_name"]
    FUNCTION_FIELD_NUMBER: _ClassVar[int]
    LOCATION_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    PASS_NAME_FIELD_NUMBER: _ClassVar[int]
    function: str
    location: _remark_pb2.Location
    message: str
    pass_name: str
    def __init__(self, pass_name: _Optional[str] = ..., function: _Optional[str] = ..., location: _Optional[_Union[_remark_pb2.Location, _Mapping]] = ..., message: _Optional[str] = ...) -> None: ...

class HotNest(_message.Message):
    __slots__ = ["number", "sizes"]
    class SizesEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    SIZES_FIELD_NUMBER: _ClassVar[int]
    number: int
    sizes: _containers.ScalarMap[str, int]
    def __init__(self, number: _Optional[int] = ..., sizes: _Optional[_Mapping[str, int]] = ...) -> None: ...

class NestPlan(_message.Message):
    __slots__ = ["entry", "text"]
    ENTRY_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    entry: str
    text: str
    def __init__(self, entry: _Optional[str] = ..., text: _Optional[str] = ...) -> None: ...

class Outcome(_message.Message):
    __slots__ = ["entry"]
    ENTRY_FIELD_NUMBER: _ClassVar[int]
    entry: str
    def __init__(self, entry: _Optional[str] = ...) -> None: ...

class Patch(_message.Message):
    __slots__ = ["allocates", "declarations", "definitions", "destructors", "groups", "nodes", "synchronizes"]
    ALLOCATES_FIELD_NUMBER: _ClassVar[int]
    DECLARATIONS_FIELD_NUMBER: _ClassVar[int]
    DEFINITIONS_FIELD_NUMBER: _ClassVar[int]
    DESTRUCTORS_FIELD_NUMBER: _ClassVar[int]
    GROUPS_FIELD_NUMBER: _ClassVar[int]
    NODES_FIELD_NUMBER: _ClassVar[int]
    SYNCHRONIZES_FIELD_NUMBER: _ClassVar[int]
    allocates: bool
    declarations: _containers.RepeatedCompositeFieldContainer[Symbol]
    definitions: _containers.RepeatedCompositeFieldContainer[Symbol]
    destructors: _containers.RepeatedScalarFieldContainer[str]
    groups: _containers.RepeatedScalarFieldContainer[str]
    nodes: _containers.RepeatedScalarFieldContainer[str]
    synchronizes: bool
    def __init__(self, definitions: _Optional[_Iterable[_Union[Symbol, _Mapping]]] = ..., declarations: _Optional[_Iterable[_Union[Symbol, _Mapping]]] = ..., destructors: _Optional[_Iterable[str]] = ..., nodes: _Optional[_Iterable[str]] = ..., groups: _Optional[_Iterable[str]] = ..., allocates: bool = ..., synchronizes: bool = ...) -> None: ...

class Settings(_message.Message):
    __slots__ = ["budget", "cache_bytes", "cpus", "instrument", "no_trials", "parallel", "parallel_force", "plans_per_nest", "profile_dir", "self_check"]
    BUDGET_FIELD_NUMBER: _ClassVar[int]
    CACHE_BYTES_FIELD_NUMBER: _ClassVar[int]
    CPUS_FIELD_NUMBER: _ClassVar[int]
    INSTRUMENT_FIELD_NUMBER: _ClassVar[int]
    NO_TRIALS_FIELD_NUMBER: _ClassVar[int]
    PARALLEL_FIELD_NUMBER: _ClassVar[int]
    PARALLEL_FORCE_FIELD_NUMBER: _ClassVar[int]
    PLANS_PER_NEST_FIELD_NUMBER: _ClassVar[int]
    PROFILE_DIR_FIELD_NUMBER: _ClassVar[int]
    SELF_CHECK_FIELD_NUMBER: _ClassVar[int]
    budget: int
    cache_bytes: _containers.RepeatedScalarFieldContainer[int]
    cpus: str
    instrument: bool
    no_trials: bool
    parallel: bool
    parallel_force: bool
    plans_per_nest: int
    profile_dir: str
    self_check: bool
    def __init__(self, parallel: bool = ..., parallel_force: bool = ..., instrument: bool = ..., cache_bytes: _Optional[_Iterable[int]] = ..., budget: _Optional[int] = ..., self_check: bool = ..., cpus: _Optional[str] = ..., plans_per_nest: _Optional[int] = ..., no_trials: bool = ..., profile_dir: _Optional[str] = ...) -> None: ...

class Symbol(_message.Message):
    __slots__ = ["name", "text"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    name: str
    text: bytes
    def __init__(self, name: _Optional[str] = ..., text: _Optional[bytes] = ...) -> None: ...

class Unit(_message.Message):
    __slots__ = ["abandoned", "detections", "failures", "file", "fingerprint", "function", "given_plans", "hot", "lines", "modified", "module", "name", "outcomes", "patch", "plans", "remarks", "scops", "sealed_owners", "sealed_variables", "settings", "source_file", "source_path"]
    ABANDONED_FIELD_NUMBER: _ClassVar[int]
    DETECTIONS_FIELD_NUMBER: _ClassVar[int]
    FAILURES_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    FINGERPRINT_FIELD_NUMBER: _ClassVar[int]
    FUNCTION_FIELD_NUMBER: _ClassVar[int]
    GIVEN_PLANS_FIELD_NUMBER: _ClassVar[int]
    HOT_FIELD_NUMBER: _ClassVar[int]
    LINES_FIELD_NUMBER: _ClassVar[int]
    MODIFIED_FIELD_NUMBER: _ClassVar[int]
    MODULE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OUTCOMES_FIELD_NUMBER: _ClassVar[int]
    PATCH_FIELD_NUMBER: _ClassVar[int]
    PLANS_FIELD_NUMBER: _ClassVar[int]
    REMARKS_FIELD_NUMBER: _ClassVar[int]
    SCOPS_FIELD_NUMBER: _ClassVar[int]
    SEALED_OWNERS_FIELD_NUMBER: _ClassVar[int]
    SEALED_VARIABLES_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FILE_FIELD_NUMBER: _ClassVar[int]
    SOURCE_PATH_FIELD_NUMBER: _ClassVar[int]
    abandoned: bool
    detections: _containers.RepeatedCompositeFieldContainer[_model_pb2.Detection]
    failures: _containers.RepeatedCompositeFieldContainer[Failure]
    file: str
    fingerprint: str
    function: bytes
    given_plans: str
    hot: _containers.RepeatedCompositeFieldContainer[HotNest]
    lines: _containers.RepeatedScalarFieldContainer[int]
    modified: bool
    module: bytes
    name: str
    outcomes: _containers.RepeatedCompositeFieldContainer[Outcome]
    patch: Patch
    plans: _containers.RepeatedCompositeFieldContainer[NestPlan]
    remarks: _containers.RepeatedCompositeFieldContainer[_remark_pb2.Remark]
    scops: _containers.RepeatedCompositeFieldContainer[_model_pb2.Scop]
    sealed_owners: _containers.RepeatedScalarFieldContainer[str]
    sealed_variables: _containers.RepeatedScalarFieldContainer[str]
    settings: Settings
    source_file: str
    source_path: str
    def __init__(self, name: _Optional[str] = ..., file: _Optional[str] = ..., module: _Optional[bytes] = ..., function: _Optional[bytes] = ..., lines: _Optional[_Iterable[int]] = ..., modified: bool = ..., abandoned: bool = ..., settings: _Optional[_Union[Settings, _Mapping]] = ..., detections: _Optional[_Iterable[_Union[_model_pb2.Detection, _Mapping]]] = ..., scops: _Optional[_Iterable[_Union[_model_pb2.Scop, _Mapping]]] = ..., outcomes: _Optional[_Iterable[_Union[Outcome, _Mapping]]] = ..., remarks: _Optional[_Iterable[_Union[_remark_pb2.Remark, _Mapping]]] = ..., failures: _Optional[_Iterable[_Union[Failure, _Mapping]]] = ..., patch: _Optional[_Union[Patch, _Mapping]] = ..., given_plans: _Optional[str] = ..., plans: _Optional[_Iterable[_Union[NestPlan, _Mapping]]] = ..., sealed_variables: _Optional[_Iterable[str]] = ..., sealed_owners: _Optional[_Iterable[str]] = ..., source_file: _Optional[str] = ..., fingerprint: _Optional[str] = ..., hot: _Optional[_Iterable[_Union[HotNest, _Mapping]]] = ..., source_path: _Optional[str] = ...) -> None: ...
