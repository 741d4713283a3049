from pollygo.v1 import unit_pb2 as _unit_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class DescribeRequest(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class DescribeResponse(_message.Message):
    __slots__ = ["passes"]
    PASSES_FIELD_NUMBER: _ClassVar[int]
    passes: _containers.RepeatedCompositeFieldContainer[Pass]
    def __init__(self, passes: _Optional[_Iterable[_Union[Pass, _Mapping]]] = ...) -> None: ...

class Option(_message.Message):
    __slots__ = ["default_value", "doc", "name", "type"]
    class Type(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    DEFAULT_VALUE_FIELD_NUMBER: _ClassVar[int]
    DOC_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    TYPE_NUMBER: Option.Type
    TYPE_SWITCH: Option.Type
    TYPE_TEXT: Option.Type
    TYPE_UNSPECIFIED: Option.Type
    default_value: str
    doc: str
    name: str
    type: Option.Type
    def __init__(self, name: _Optional[str] = ..., doc: _Optional[str] = ..., type: _Optional[_Union[Option.Type, str]] = ..., default_value: _Optional[str] = ...) -> None: ...

class Pass(_message.Message):
    __slots__ = ["default_after", "doc", "followed_by", "name", "options", "produces", "requires", "trusted"]
    class Product(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    DEFAULT_AFTER_FIELD_NUMBER: _ClassVar[int]
    DOC_FIELD_NUMBER: _ClassVar[int]
    FOLLOWED_BY_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    PRODUCES_FIELD_NUMBER: _ClassVar[int]
    PRODUCT_FUNCTION: Pass.Product
    PRODUCT_MODELS: Pass.Product
    PRODUCT_REMARKS: Pass.Product
    PRODUCT_UNIT: Pass.Product
    PRODUCT_UNSPECIFIED: Pass.Product
    REQUIRES_FIELD_NUMBER: _ClassVar[int]
    TRUSTED_FIELD_NUMBER: _ClassVar[int]
    default_after: str
    doc: str
    followed_by: str
    name: str
    options: _containers.RepeatedCompositeFieldContainer[Option]
    produces: Pass.Product
    requires: _containers.RepeatedScalarFieldContainer[str]
    trusted: bool
    def __init__(self, name: _Optional[str] = ..., doc: _Optional[str] = ..., options: _Optional[_Iterable[_Union[Option, _Mapping]]] = ..., requires: _Optional[_Iterable[str]] = ..., produces: _Optional[_Union[Pass.Product, str]] = ..., followed_by: _Optional[str] = ..., trusted: bool = ..., default_after: _Optional[str] = ...) -> None: ...

class RunRequest(_message.Message):
    __slots__ = ["host_address", "options", "pass_name", "run_id", "unit"]
    class OptionsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    HOST_ADDRESS_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    PASS_NAME_FIELD_NUMBER: _ClassVar[int]
    RUN_ID_FIELD_NUMBER: _ClassVar[int]
    UNIT_FIELD_NUMBER: _ClassVar[int]
    host_address: str
    options: _containers.ScalarMap[str, str]
    pass_name: str
    run_id: int
    unit: _unit_pb2.Unit
    def __init__(self, pass_name: _Optional[str] = ..., options: _Optional[_Mapping[str, str]] = ..., unit: _Optional[_Union[_unit_pb2.Unit, _Mapping]] = ..., host_address: _Optional[str] = ..., run_id: _Optional[int] = ...) -> None: ...

class RunResponse(_message.Message):
    __slots__ = ["unit"]
    UNIT_FIELD_NUMBER: _ClassVar[int]
    unit: _unit_pb2.Unit
    def __init__(self, unit: _Optional[_Union[_unit_pb2.Unit, _Mapping]] = ...) -> None: ...
