version: v2
plugins:
  - local: [go, tool, protoc-gen-go]
    out: .
    opt: paths=source_relative
  - local: [go, tool, protoc-gen-go-grpc]
    out: .
    opt: paths=source_relative
  - protoc_builtin: python
    out: ../plugins/python
  - protoc_builtin: pyi
    out: ../plugins/python
