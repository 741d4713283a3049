package plugins_test

import (
	"encoding/hex"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/polly-go/polly-go/internal/dev/testkit"
)

func TestTileSizesExample(t *testing.T) {
	k, in := kernels(t)
	sizes := k.File("sizes.txt", "product 8 16 4\nskewed 4 4\n")
	got := k.Compare(in, "-load-plugin="+testkit.Command(t, "plugins/examples/tilesizes"), "-passes=tile-sizes<file="+sizes+">", "-remarks")
	got.RequireOptimized("product")
	matches(t, got.Log, `tiled by \[8 16 4\]`, "tiling is not legal: .* now runs before")
	if len(got.Runs) != 1 {
		t.Errorf("only product should have new code: %v", got.Runs)
	}
}

func TestTrafficExample(t *testing.T) {
	k, in := kernels(t)
	got := pollyGo(t, "-load-plugin="+testkit.Command(t, "plugins/examples/traffic"), "-passes=traffic<size=10>", "-remarks", "-strict", in)
	// The product has 1000 times four accesses; the triangle has 55 loads and 10 stores.
	got.expect(0, " 32000 bytes and 2000 operations", " 520 bytes and 55 operations")
	if got.stdout != k.Read(in) {
		t.Error("an analysis changed the output")
	}
}

// python is Debian's own, which alone sees Debian's packages.
const python = "/usr/bin/python3"

func needPython(t *testing.T) {
	if exec.Command(python, "-c", "import grpc, google.protobuf").Run() != nil {
		testkit.Missing(t, "needs python3-grpcio and python3-protobuf")
	}
	t.Setenv("PYTHONPATH", filepath.Join(testkit.Root(t), "plugins", "python"))
	t.Setenv("PYTHONDONTWRITEBYTECODE", "1")
}

func TestPythonExample(t *testing.T) {
	needPython(t)
	k, in := kernels(t)
	plugin := "-load-plugin=" + filepath.Join(testkit.Root(t), "plugins/examples/python/parallel_innermost.py")
	got := k.Compare(in, plugin, "-passes=parallel-innermost<lanes=2>", "-remarks", "-skip=main")
	got.RequireOptimized("product", "skewed")
	matches(t, got.Log, `in the order \[0, 2, 1\]`)
	matches(t, k.Read(got.Path), "<2 x double>")
}

func TestPythonCodeIsCurrent(t *testing.T) {
	needPython(t)
	files, _ := filepath.Glob(filepath.Join(testkit.Root(t), "proto/pollygo/v1/*.proto"))
	if len(files) == 0 {
		t.Fatal("found no .proto files")
	}
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".proto")
		printed := finish(t, exec.Command(python, "-c", "from pollygo.v1."+name+"_pb2 import DESCRIPTOR as d; print(d.serialized_pb.hex(), end='')"))
		data, _ := hex.DecodeString(printed.expect(0).stdout)
		var got descriptorpb.FileDescriptorProto
		want, err := protoregistry.GlobalFiles.FindFileByPath("pollygo/v1/" + name + ".proto")
		if err != nil || proto.Unmarshal(data, &got) != nil || !proto.Equal(&got, protodesc.ToFileDescriptorProto(want)) {
			t.Errorf("the Go and the Python code of %s.proto differ (%v); run make proto", name, err)
		}
	}
}

// TestManual follows docs/plugins.md from an empty folder outside the checkout, without cgo.
func TestManual(t *testing.T) {
	k, root := testkit.New(t), testkit.Root(t)
	manual := k.Read(filepath.Join(root, "docs/plugins.md"))
	for _, file := range regexp.MustCompile("(?s)`([a-z_]+\\.(?:go|c|py))`:\n\n```[a-z]+\n(.*?)```").FindAllStringSubmatch(manual, -1) {
		k.File(file[1], file[2])
	}
	// The checkout's own requirements spare the test the network.
	requirements := regexp.MustCompile(`(?s)\ntool \(.*?\)`).ReplaceAllString(k.Read(filepath.Join(root, "go.mod")), "")
	const module = "github.com/polly-go/polly-go"
	k.File("go.mod", strings.Replace(requirements, module, "example.com/swap", 1)+"\nrequire "+module+" v0.0.0\nreplace "+module+" => "+root+"\n")
	k.File("go.sum", k.Read(filepath.Join(root, "go.sum")))
	in := k.File("sum.ll", k.Read(k.IR(filepath.Join(k.Dir, "sum.c"), testkit.Light)))
	os.Remove(filepath.Join(k.Dir, "sum.c"))
	for _, args := range [][]string{{"build", "-o", "swap"}, {"test", "-vet=off"}} {
		cmd := exec.Command("go", args...)
		cmd.Dir, cmd.Env = k.Dir, append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off", "POLLY_GO="+testkit.PollyGo(t))
		if out, err := cmd.CombinedOutput(); err != nil || strings.Contains(string(out), "no test files") {
			t.Fatalf("go %s: %v\n%s", args[0], err, out)
		}
	}
	pollyGo(t, "-load-plugin="+filepath.Join(k.Dir, "swap"), "-passes=swap", "-remarks", "-strict", in).expect(0, "swapped the two outer loops")
	t.Run("Python", func(t *testing.T) {
		needPython(t)
		plugin := filepath.Join(k.Dir, "swap.py")
		if err := os.Chmod(plugin, 0o755); err != nil {
			t.Fatal(err)
		}
		pollyGo(t, "-load-plugin="+plugin, "-passes=swap", "-remarks", "-strict", in).expect(0, "swapped the two outer loops")
	})
}
