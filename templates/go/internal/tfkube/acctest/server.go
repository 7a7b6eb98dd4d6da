package acctest

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
)

const installHint = "for example: micromamba create -p ./tools -c conda-forge etcd kubernetes-server opentofu"

// server is a kube-apiserver with its own etcd, on loopback, for one test.
type server struct {
	config *rest.Config
	client dynamic.Interface
}

func startServer(t *testing.T) *server {
	dir, token := t.TempDir(), rand.Text()
	ports := freePorts(t, 3)
	etcd, peer := "http://127.0.0.1:"+ports[0], "http://127.0.0.1:"+ports[1]
	tokens, key := filepath.Join(dir, "tokens.csv"), filepath.Join(dir, "accounts.key")
	must(t, os.WriteFile(tokens, []byte(token+",tester,tester,system:masters\n"), 0o600))
	must(t, os.WriteFile(key, signingKey(t), 0o600))

	start(t, dir, "etcd", "--data-dir="+filepath.Join(dir, "etcd"), "--unsafe-no-fsync",
		"--listen-client-urls="+etcd, "--advertise-client-urls="+etcd, "--listen-peer-urls="+peer)
	log := start(t, dir, "kube-apiserver", "--etcd-servers="+etcd, "--cert-dir="+dir, "--secure-port="+ports[2],
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none",
		"--token-auth-file="+tokens, "--authorization-mode=RBAC", "--disable-admission-plugins=ServiceAccount",
		"--service-account-key-file="+key, "--service-account-signing-key-file="+key,
		"--service-account-issuer=https://kubernetes.default.svc", "--service-cluster-ip-range=10.0.0.0/24")

	config := &rest.Config{Host: "https://127.0.0.1:" + ports[2], BearerToken: token, QPS: -1}
	config.Insecure, config.WarningHandler = true, rest.NoWarnings{}
	client, err := dynamic.NewForConfig(config)
	must(t, err)
	namespaces := client.Resource(schema.GroupVersionResource{Version: "v1", Resource: "namespaces"})
	if err := eventually(t, func(ctx context.Context) error {
		_, err := namespaces.Get(ctx, "default", metav1.GetOptions{})
		return err
	}); err != nil {
		output, _ := os.ReadFile(log)
		t.Fatalf("kube-apiserver did not start: %v\n%s", err, output)
	}
	return &server{config: config, client: client}
}

// tether kills a program when its standard input closes, as it does even if the test panics or is killed.
const tether = `trap '' INT; "$@" </dev/null & read -r _; kill -9 $!; wait`

// start runs a program until the test ends, and gives the path of its log.
func start(t *testing.T, dir, program string, arguments ...string) string {
	log, err := os.Create(filepath.Join(dir, program+".log"))
	must(t, err)
	defer log.Close()
	if assets := os.Getenv("KUBEBUILDER_ASSETS"); assets != "" {
		program = filepath.Join(assets, program)
	}
	if program, err = exec.LookPath(program); err != nil {
		t.Fatalf("%v\nPut it on PATH or in KUBEBUILDER_ASSETS, %s", err, installHint)
	}
	command := exec.Command("sh", append([]string{"-c", tether, "sh", program}, arguments...)...)
	command.Stdout, command.Stderr = log, log
	leash, err := command.StdinPipe()
	must(t, err)
	must(t, command.Start())
	t.Cleanup(func() {
		leash.Close()
		_ = command.Wait()
	})
	return log.Name()
}

func freePorts(t *testing.T, count int) (ports []string) {
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		defer listener.Close()
		ports = append(ports, fmt.Sprint(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports
}

func signingKey(t *testing.T) []byte {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	encoded, err := x509.MarshalECPrivateKey(key)
	must(t, err)
	return pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: encoded})
}

// installCRDs creates the CRD of each YAML file in a folder.
func (s *server) installCRDs(t *testing.T, dir string) {
	crds := s.client.Resource(schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"})
	files, err := filepath.Glob(filepath.Join(dir, "*.yaml"))
	must(t, err)
	for _, file := range files {
		text, err := os.ReadFile(file)
		must(t, err)
		var crd unstructured.Unstructured
		must(t, yaml.Unmarshal(text, &crd.Object))
		_, err = crds.Create(t.Context(), &crd, metav1.CreateOptions{})
		must(t, err)
	}
}

// eventually gives the last error of an attempt that keeps failing.
func eventually(t *testing.T, attempt func(context.Context) error) (last error) {
	_ = wait.PollUntilContextTimeout(t.Context(), 100*time.Millisecond, 2*time.Minute, true, func(ctx context.Context) (bool, error) {
		last = attempt(ctx)
		return last == nil, nil
	})
	return last
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
