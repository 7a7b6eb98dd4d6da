package tfkube

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// settings is the provider's configuration. The names are those of hashicorp/kubernetes.
type settings struct {
	Host                  *string        `tfsdk:"host"`
	Token                 *string        `tfsdk:"token"`
	Username              *string        `tfsdk:"username"`
	Password              *string        `tfsdk:"password"`
	Insecure              *bool          `tfsdk:"insecure"`
	TLSServerName         *string        `tfsdk:"tls_server_name"`
	ClientCertificate     *string        `tfsdk:"client_certificate"`
	ClientKey             *string        `tfsdk:"client_key"`
	ClusterCACertificate  *string        `tfsdk:"cluster_ca_certificate"`
	ProxyURL              *string        `tfsdk:"proxy_url"`
	ConfigPath            *string        `tfsdk:"config_path"`
	ConfigPaths           []string       `tfsdk:"config_paths"`
	ConfigContext         *string        `tfsdk:"config_context"`
	ConfigContextCluster  *string        `tfsdk:"config_context_cluster"`
	ConfigContextAuthInfo *string        `tfsdk:"config_context_auth_info"`
	InCluster             types.Bool     `tfsdk:"in_cluster"`
	Exec                  []execSettings `tfsdk:"exec"`
}

type execSettings struct {
	APIVersion string            `tfsdk:"api_version"`
	Command    string            `tfsdk:"command"`
	Args       []string          `tfsdk:"args"`
	Env        map[string]string `tfsdk:"env"`
}

func settingsSchema() schema.Schema {
	plain := func(description string) schema.Attribute {
		return schema.StringAttribute{Optional: true, MarkdownDescription: description}
	}
	secret := func(description string) schema.Attribute {
		return schema.StringAttribute{Optional: true, Sensitive: true, MarkdownDescription: description}
	}
	list := func(description string) schema.Attribute {
		return schema.ListAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: description}
	}
	return schema.Schema{
		Attributes: map[string]schema.Attribute{
			"host":                     plain("The API server's address. Or `KUBE_HOST`."),
			"token":                    secret("A bearer token. Or `KUBE_TOKEN`."),
			"username":                 plain("The user for basic authentication. Or `KUBE_USER`."),
			"password":                 secret("The password for basic authentication. Or `KUBE_PASSWORD`."),
			"insecure":                 schema.BoolAttribute{Optional: true, MarkdownDescription: "Do not verify the server's certificate. Or `KUBE_INSECURE`."},
			"tls_server_name":          plain("The name to expect in the server's certificate. Or `KUBE_TLS_SERVER_NAME`."),
			"client_certificate":       plain("The client's certificate in PEM. Or `KUBE_CLIENT_CERT_DATA`."),
			"client_key":               secret("The client's key in PEM. Or `KUBE_CLIENT_KEY_DATA`."),
			"cluster_ca_certificate":   plain("The cluster's root certificates in PEM. Or `KUBE_CLUSTER_CA_CERT_DATA`."),
			"proxy_url":                plain("The proxy for all requests. Or `KUBE_PROXY_URL`."),
			"config_path":              plain("A kubeconfig file. Or `KUBE_CONFIG_PATH`."),
			"config_paths":             list("Kubeconfig files to merge. Or `KUBE_CONFIG_PATHS`."),
			"config_context":           plain("The kubeconfig's context. Or `KUBE_CTX`."),
			"config_context_cluster":   plain("The kubeconfig's cluster. Or `KUBE_CTX_CLUSTER`."),
			"config_context_auth_info": plain("The kubeconfig's user. Or `KUBE_CTX_AUTH_INFO`."),
			"in_cluster":               schema.BoolAttribute{Optional: true, MarkdownDescription: "Use the service account of the pod that Terraform runs in."},
		},
		Blocks: map[string]schema.Block{
			"exec": schema.ListNestedBlock{
				MarkdownDescription: "A command that prints credentials.",
				NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{
					"api_version": schema.StringAttribute{Required: true, MarkdownDescription: "Such as `client.authentication.k8s.io/v1`."},
					"command":     schema.StringAttribute{Required: true, MarkdownDescription: "The program."},
					"args":        list("Its arguments."),
					"env":         schema.MapAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: "More environment variables."},
				}},
			},
		},
	}
}

// setting is the configured value, or else that of an environment variable.
func setting(configured *string, variable string) string {
	if configured != nil {
		return *configured
	}
	return os.Getenv(variable)
}

func (s *settings) insecure() (bool, error) {
	variable := os.Getenv("KUBE_INSECURE")
	if s.Insecure != nil || variable == "" {
		return s.Insecure != nil && *s.Insecure, nil
	}
	insecure, err := strconv.ParseBool(variable)
	if err != nil {
		return false, fmt.Errorf("KUBE_INSECURE must be true or false, not %q", variable)
	}
	return insecure, nil
}

func (s *settings) kubeconfigs() []string {
	if s.ConfigPath == nil && s.ConfigPaths != nil {
		return s.ConfigPaths
	}
	if path := setting(s.ConfigPath, "KUBE_CONFIG_PATH"); path != "" {
		return append([]string{path}, s.ConfigPaths...)
	}
	return filepath.SplitList(os.Getenv("KUBE_CONFIG_PATHS"))
}
