package tfkube

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"
)

// Provider has a resource and a data source for each of its kinds.
type Provider struct {
	Name    string
	Version string
	Kinds   []*Kind
}

var _ provider.Provider = (*Provider)(nil)

// Metadata implements provider.Provider.
func (p *Provider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName, resp.Version = p.Name, p.Version
}

// Schema implements provider.Provider.
func (p *Provider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = settingsSchema()
}

// Configure implements provider.Provider. It neither connects nor reads a file: the cluster may not exist yet.
func (p *Provider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	var configured *settings
	if req.Config.Raw.IsFullyKnown() {
		configured = new(settings)
		resp.Diagnostics.Append(req.Config.Get(ctx, configured)...)
	}
	target := newCluster(p.Name, p.Version, configured)
	resp.ResourceData, resp.DataSourceData = target, target
}

// Resources implements provider.Provider.
func (p *Provider) Resources(context.Context) (resources []func() resource.Resource) {
	for _, kind := range p.Kinds {
		resources = append(resources, func() resource.Resource { return &kindResource{Kind: kind, provider: p.Name} })
	}
	return resources
}

// DataSources implements provider.Provider.
func (p *Provider) DataSources(context.Context) (sources []func() datasource.DataSource) {
	for _, kind := range p.Kinds {
		sources = append(sources, func() datasource.DataSource { return &kindSource{Kind: kind, provider: p.Name} })
	}
	return sources
}
