from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Location(_message.Message):
    __slots__ = ["column", "directory", "file", "ir_line", "line"]
    COLUMN_FIELD_NUMBER: _ClassVar[int]
    DIRECTORY_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    IR_LINE_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    column: int
    directory: str
    file: str
    ir_line: int
    line: int
    def __init__(self, directory: _Optional[str] = ..., file: _Optional[str] = ..., line: _Optional[int] = ..., column: _Optional[int] = ..., ir_line: _Optional[int] = ...) -> None: ...

class Remark(_message.Message):
    __slots__ = ["function", "help", "kind", "location", "message", "pass_name", "reason", "rejection"]
    class Kind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    FUNCTION_FIELD_NUMBER: _ClassVar[int]
    HELP_FIELD_NUMBER: _ClassVar[int]
    KIND_ANALYSIS: Remark.Kind
    KIND_FIELD_NUMBER: _ClassVar[int]
    KIND_MISSED: Remark.Kind
    KIND_PASSED: Remark.Kind
    KIND_UNSPECIFIED: Remark.Kind
    LOCATION_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    PASS_NAME_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    REJECTION_FIELD_NUMBER: _ClassVar[int]
    function: str
    help: str
    kind: Remark.Kind
    location: Location
    message: str
    pass_name: str
    reason: str
    rejection: bool
    def __init__(self, kind: _Optional[_Union[Remark.Kind, str]] = ..., pass_name: _Optional[str] = ..., function: _Optional[str] = ..., location: _Optional[_Union[Location, _Mapping]] = ..., reason: _Optional[str] = ..., message: _Optional[str] = ..., help: _Optional[str] = ..., rejection: bool = ...) -> None: ...
