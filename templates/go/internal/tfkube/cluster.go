package tfkube

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
)

// cluster is the API server that the provider is configured for.
type cluster struct {
	provider string
	// manager is the provider's name in the managed fields of an object.
	manager string
	connect func() (dynamic.Interface, error)
}

var (
	errUnknownConfig = errors.New("the provider's configuration depends on values that are only known after apply")
	errNoCluster     = errors.New("the provider is configured for no cluster: set host, config_path or in_cluster, or " +
		"KUBE_HOST or KUBE_CONFIG_PATH; it never falls back on KUBECONFIG, ~/.kube/config or localhost")
)

// newCluster takes nil for settings that are not known yet.
func newCluster(provider, version string, s *settings) *cluster {
	manager := "terraform-provider-" + provider
	return &cluster{provider: provider, manager: manager, connect: sync.OnceValues(func() (dynamic.Interface, error) {
		if s == nil {
			return nil, errUnknownConfig
		}
		config, err := s.restConfig()
		if err != nil {
			return nil, err
		}
		config.UserAgent = manager + "/" + version
		config.WarningHandlerWithContext = warningCollector{}
		// Terraform's parallelism already bounds the load, and client-go would allow five requests a second.
		config.QPS = -1
		return dynamic.NewForConfig(config)
	})}
}

func (s *settings) restConfig() (*rest.Config, error) {
	if s.InCluster.ValueBool() {
		if s.Host != nil || s.ConfigPath != nil || s.ConfigPaths != nil {
			return nil, errors.New("in_cluster excludes host, config_path and config_paths")
		}
		return rest.InClusterConfig()
	}
	overrides, err := s.overrides()
	if err != nil {
		return nil, err
	}
	if overrides.ClusterInfo.Server == "" && len(s.kubeconfigs()) == 0 {
		return nil, errNoCluster
	}
	kubeconfig, err := loadKubeconfigs(s.kubeconfigs())
	if err != nil {
		return nil, err
	}
	// Unlike clientcmd's deferred loader, this one does not fall back on a pod's service account.
	config, err := clientcmd.NewNonInteractiveClientConfig(*kubeconfig, overrides.CurrentContext, overrides, nil).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("the kubeconfig names no cluster: set config_context")
	}
	return config, err
}

func loadKubeconfigs(paths []string) (*api.Config, error) {
	var rules clientcmd.ClientConfigLoadingRules
	for _, path := range paths {
		if inHome, is := strings.CutPrefix(path, "~/"); is {
			home, err := os.UserHomeDir()
			if err != nil {
				return nil, err
			}
			path = filepath.Join(home, inHome)
		}
		// The loader passes over a missing file in silence.
		if _, err := os.Stat(path); err != nil {
			return nil, fmt.Errorf("cannot read the kubeconfig: %w", err)
		}
		rules.Precedence = append(rules.Precedence, path)
	}
	return rules.Load()
}

func (s *settings) overrides() (*clientcmd.ConfigOverrides, error) {
	insecure, err := s.insecure()
	if err != nil {
		return nil, err
	}
	if len(s.Exec) > 1 {
		return nil, errors.New("the provider takes only one exec block")
	}
	host := setting(s.Host, "KUBE_HOST")
	if host != "" && !strings.Contains(host, "://") {
		host = "https://" + host
	}
	overrides := &clientcmd.ConfigOverrides{
		CurrentContext: setting(s.ConfigContext, "KUBE_CTX"),
		Context: api.Context{
			Cluster:  setting(s.ConfigContextCluster, "KUBE_CTX_CLUSTER"),
			AuthInfo: setting(s.ConfigContextAuthInfo, "KUBE_CTX_AUTH_INFO"),
		},
		ClusterInfo: api.Cluster{
			Server:                   host,
			InsecureSkipTLSVerify:    insecure,
			TLSServerName:            setting(s.TLSServerName, "KUBE_TLS_SERVER_NAME"),
			CertificateAuthorityData: bytesOrNil(setting(s.ClusterCACertificate, "KUBE_CLUSTER_CA_CERT_DATA")),
			ProxyURL:                 setting(s.ProxyURL, "KUBE_PROXY_URL"),
		},
		AuthInfo: api.AuthInfo{
			Token:                 setting(s.Token, "KUBE_TOKEN"),
			Username:              setting(s.Username, "KUBE_USER"),
			Password:              setting(s.Password, "KUBE_PASSWORD"),
			ClientCertificateData: bytesOrNil(setting(s.ClientCertificate, "KUBE_CLIENT_CERT_DATA")),
			ClientKeyData:         bytesOrNil(setting(s.ClientKey, "KUBE_CLIENT_KEY_DATA")),
		},
	}
	for _, exec := range s.Exec {
		overrides.AuthInfo.Exec = exec.config()
	}
	return overrides, nil
}

// bytesOrNil is needed because an empty slice would override the kubeconfig's value.
func bytesOrNil(text string) []byte {
	if text == "" {
		return nil
	}
	return []byte(text)
}

func (e execSettings) config() *api.ExecConfig {
	config := &api.ExecConfig{APIVersion: e.APIVersion, Command: e.Command, Args: e.Args, InteractiveMode: api.NeverExecInteractiveMode}
	for _, name := range slices.Sorted(maps.Keys(e.Env)) {
		config.Env = append(config.Env, api.ExecEnvVar{Name: name, Value: e.Env[name]})
	}
	return config
}
