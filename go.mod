module github.com/polly-go/polly-go

go 1.26
