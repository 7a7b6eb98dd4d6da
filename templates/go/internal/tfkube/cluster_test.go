package tfkube

import (
	"bytes"
	"crypto/tls"
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/client-go/util/cert"
)

func clearVariables(t *testing.T) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "KUBE_") {
			t.Setenv(name, "")
		}
	}
}

func TestAnAttributeWinsOverItsVariableAndBothOverTheKubeconfig(t *testing.T) {
	clearVariables(t)
	if _, err := new(settings).restConfig(); !errors.Is(err, errNoCluster) {
		t.Fatal(err)
	}

	home := t.TempDir()
	kubeconfig := `{"current-context": "c", "contexts": [{"name": "c", "context": {"cluster": "c", "user": "c"}}],
		"clusters": [{"name": "c", "cluster": {"server": "https://file.invalid"}}], "users": [{"name": "c", "user": {"token": "file"}}]}`
	if err := os.WriteFile(filepath.Join(home, "config"), []byte(kubeconfig), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", home)
	t.Setenv("KUBE_CONFIG_PATH", "~/config")
	t.Setenv("KUBE_HOST", "variable.invalid")
	t.Setenv("KUBE_TOKEN", "variable")
	config, err := (&settings{Token: new("attribute")}).restConfig()
	if err != nil || config.Host != "https://variable.invalid" || config.BearerToken != "attribute" {
		t.Fatal(config, err)
	}
}

// serveOnlyTo starts a server that answers no client but the holder of a certificate.
func serveOnlyTo(t *testing.T, certificatePEM []byte) *httptest.Server {
	wanted, _ := pem.Decode(certificatePEM)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !bytes.Equal(r.TLS.PeerCertificates[0].Raw, wanted.Bytes) {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"apiVersion": "v1", "kind": "Widget"}`)
	}))
	server.TLS = &tls.Config{ClientAuth: tls.RequireAnyClientCert}
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server
}

func TestAClientCertificateIsPresented(t *testing.T) {
	clearVariables(t)
	certificate, key, err := cert.GenerateSelfSignedCertKey("client", nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	server := serveOnlyTo(t, certificate)
	authority := pem.EncodeToMemory(&pem.Block{Type: cert.CertificateBlockType, Bytes: server.Certificate().Raw})
	get := func(s settings) error {
		s.Host, s.ClusterCACertificate = &server.URL, new(string(authority))
		op := operation{ref: ref{kind: widget, name: "a"}, cluster: newCluster("test", "dev", &s)}
		_, err := op.get(t.Context())
		return err
	}

	if err := get(settings{}); err == nil {
		t.Error("the server took a client without a certificate")
	}
	if err := get(settings{ClientCertificate: new(string(certificate)), ClientKey: new(string(key))}); err != nil {
		t.Error("from attributes:", err)
	}
	t.Setenv("KUBE_CLIENT_CERT_DATA", string(certificate))
	t.Setenv("KUBE_CLIENT_KEY_DATA", string(key))
	if err := get(settings{}); err != nil {
		t.Error("from variables:", err)
	}
}
